// The interpreter: one loop runs the innermost frame's next command until every frame that it started has ended.
#include <string.h>

#include "core.h"
#include "runtime/queue.h"

shell_frame_t *shell_push(shell_call_t *call) {
    shell_t *shell = call->shell;
    if (shell->depth == SHELL_DEPTH) {
        shell_fail(call, "scripts are nested more than %d deep", SHELL_DEPTH - 1);
        return NULL;
    }
    shell_frame_t *frame = &shell->work->frames[shell->depth++];
    memset(frame, 0, sizeof *frame);
    frame->base = *call;
    frame->base.argc = 0;
    frame->base.explaining = frame->base.answered_no = false;
    frame->at = frame->line;
    return frame;
}

bool shell_is_typed(const shell_call_t *call) {
    const claw_job_t *job = &call->claw->job;
    return job->kind == CLAW_COMMAND && job->channel->cable && call->shell->depth <= 1 && !call->scope->in_tool;
}

// Expands the words, and then carries out the redirections. Sets *assignments to how many words lead with NAME=.
static bool prepare_command(shell_frame_t *frame, const char *start, int *assignments) {
    shell_t *shell = frame->base.shell;
    const char *at = start;
    bool leading = true;
    for (shell_token_t token = shell_lex(&at); token.kind < SHELL_PIPE; token = shell_lex(&at)) {
        if (token.kind != SHELL_WORD) {
            continue;
        }
        leading = leading && shell_is_assignment(token.text.bytes);
        *assignments += leading;
        if (!shell_expand(frame, token.text, !leading)) {
            return false;
        }
    }
    int count = (int)(shell->work->word_count - frame->words);
    bool ready = shell_end_words(frame);
    at = start;
    for (shell_token_t token = shell_lex(&at); ready && token.kind < SHELL_PIPE; token = shell_lex(&at)) {
        ready = token.kind == SHELL_WORD || shell_redirect(frame, token);
    }
    frame->call.argv = shell->work->words + frame->words;
    frame->call.argc = ready && *assignments == 0 ? count : 0;
    return ready;
}

static int assign_all(shell_call_t *call, int count) {
    for (int i = 0; i < count; i++) {
        if (!shell_assign(call, call->argv[i])) {
            return SHELL_FAILED;
        }
    }
    return SHELL_OK;
}

static int dispatch(shell_call_t *call) {
    for (int i = 0; (call->scope->options & SHELL_XTRACE) != 0 && i <= call->argc; i++) {
        sink_t err = call->shell->work->frames[call->shell->depth - 1].base.err;
        sink_print(err, "%s%s", i == 0 ? "+ " : i < call->argc ? " " : "\n", i < call->argc ? call->argv[i] : "");
    }
    if (strchr(call->argv[0], '/') != NULL) {
        return shell_start_script(call, call->argc, call->argv, true, 0);
    }
    const shell_command_t *command = shell_command_named(call->shell, call->argv[0], &call->context);
    if (command == NULL) {
        shell_fail(call, "no such command. `help` lists them.");
        return SHELL_UNKNOWN;
    }
    if (command->interactive && !call->on_screen) {
        return shell_fail(call, "it needs a terminal, with its output on the screen");
    }
    if (call->shell->depth == 1) {
        claw_queue_name_program(call->claw, command->name);
    }
    return command->run(call);
}

// Moves on to what follows the command's operator.
static void follow_operator(shell_frame_t *frame) {
    bool ok = frame->base.scope->status == SHELL_OK;
    if (frame->next_operator == SHELL_PIPE) {
        frame->stage++;
        return;
    }
    frame->stage = 0;
    frame->stage_failed = false;
    frame->failed_status = SHELL_OK;
    frame->skipping = frame->next_operator == (ok ? SHELL_OR : SHELL_AND);
}

static void finish_command(shell_frame_t *frame, int status) {
    shell_t *shell = frame->base.shell;
    shell_scope_t *scope = frame->base.scope;
    status = shell_close_streams(frame, status);
    frame->failed_status = status != SHELL_OK ? status : frame->failed_status;
    scope->status = (scope->options & SHELL_PIPEFAIL) != 0 ? frame->failed_status : status;
    // As in POSIX, a failure before && or || is a condition, and a pipeline has its last stage's status.
    bool ends_list = frame->next_operator == SHELL_THEN || frame->next_operator == SHELL_END;
    bool pipe_broke = frame->next_operator == SHELL_PIPE && frame->skipping;
    frame->ended |= (scope->options & SHELL_ERREXIT) != 0 && scope->status != SHELL_OK && (ends_list || pipe_broke);
    shell->work->word_count = frame->words;
    shell->work->word_size = frame->word_bytes;
    follow_operator(frame);
}

static void start_command(shell_frame_t *frame) {
    shell_t *shell = frame->base.shell;
    const char *start = frame->at;
    int tokens = -1;
    do {
        frame->next_operator = (int)shell_lex(&frame->at).kind;
        tokens++;
    } while (frame->next_operator < SHELL_PIPE);
    if (frame->skipping || tokens == 0) {
        follow_operator(frame);
        return;
    }
    frame->call = frame->base;
    frame->call.argc = 0;
    frame->words = shell->work->word_count;
    frame->word_bytes = shell->work->word_size;
    size_t depth = shell->depth;
    int assignments = 0;
    int status = SHELL_FAILED;
    if (shell_open_pipes(frame) && prepare_command(frame, start, &assignments)) {
        status = frame->call.argc > 0 ? dispatch(&frame->call) : assign_all(&frame->call, assignments);
    }
    if (shell->depth == depth) { // or else it is a script, and is finished when its frame has ended
        finish_command(frame, status);
    }
}

// Returns false once the frame has ended.
static bool advance(shell_frame_t *frame) {
    if (shell_interrupted(&frame->base)) {
        frame->base.scope->status = SHELL_INTERRUPTED;
        return false;
    }
    if (!frame->ended && *frame->at != '\0') {
        start_command(frame);
        return true;
    }
    return !frame->ended && frame->script[0] != '\0' && shell_next_line(frame);
}

static int run_line(shell_call_t *call, span_t line, sink_t out, sink_t err) {
    shell_t *shell = call->shell;
    size_t floor = shell->depth;
    shell_call_t base = *call;
    base.on_screen = call->on_screen && out.write == call->out.write && out.context == call->out.context;
    base.out = out;
    base.err = err;
    shell_frame_t *frame = shell_push(&base);
    if (frame == NULL) {
        return SHELL_FAILED;
    }
    shell_load_line(frame, line);
    while (shell->depth > floor) {
        frame = &shell->work->frames[shell->depth - 1];
        if (!advance(frame) && --shell->depth > floor) {
            frame[-1].call.answered_no = frame->call.answered_no;
            finish_command(frame - 1, frame->base.scope->status);
        }
    }
    return call->scope->status;
}

int shell_exec(shell_call_t *call, span_t line, sink_t out, sink_t err) {
    shell_t *shell = call->shell;
    if (shell->depth > 0) {
        return run_line(call, line, out, err);
    }
    shell->work = shell->port.arena_take(shell->port.context, sizeof *shell->work);
    if (shell->work == NULL) {
        sink_print(err, "sh: not enough memory: a line needs %u KB\n", (unsigned)(sizeof *shell->work / 1024 + 1));
        return call->scope->status = SHELL_FAILED;
    }
    shell->work->word_count = shell->work->word_size = 0;
    int status = run_line(call, line, out, err);
    shell->port.arena_give(shell->port.context, shell->work);
    shell->work = NULL;
    if (shell_is_late(call)) {
        sink_print(err, "sh: stopped after %u s, which is the setting shell.seconds\n",
                   (unsigned)(call->scope->allowed_ms / 1000));
    }
    return status;
}
