// Pipes and redirections. The stages of a pipeline run one after another, joined by files that only the shell can name.
#include <string.h>

#include "core.h"

static void pipe_path(const shell_frame_t *frame, unsigned stage, char path[CLAW_NAME_BYTES]) {
    text_format(path, CLAW_NAME_BYTES, CLAW_TMP "/pipe-%d-%u", (int)(frame - frame->base.shell->work->frames),
                stage % 2);
}

static void stop_reading(shell_frame_t *frame) {
    if (frame->reading) {
        claw_close(frame->in.file);
    }
    frame->reading = false;
    frame->call.in = NULL;
}

static void start_reading(shell_frame_t *frame, claw_file_t file) {
    stop_reading(frame);
    frame->in = (shell_input_t){.file = file};
    frame->reading = true;
    frame->call.in = &frame->in;
}

static void send_output(shell_frame_t *frame, sink_t sink) {
    frame->call.out = sink;
    frame->call.on_screen = false;
}

bool shell_open_pipes(shell_frame_t *frame) {
    claw_t *claw = frame->base.claw;
    char path[CLAW_NAME_BYTES];
    if (frame->next_operator == SHELL_PIPE) {
        pipe_path(frame, frame->stage, path);
        claw_create(claw, &frame->pipe, path);
        send_output(frame, claw_writer_sink(&frame->pipe));
    }
    if (frame->stage == 0) {
        return true;
    }
    claw_file_t file;
    pipe_path(frame, frame->stage - 1u, path);
    claw_status_t status = claw_open(claw, &file, path);
    if (status != CLAW_OK) {
        shell_fail_file(&frame->call, "the pipe", status);
        return false;
    }
    start_reading(frame, file);
    return true;
}

static bool redirect_input(shell_frame_t *frame, const char *path) {
    claw_file_t file;
    if (claw_user_open(frame->base.claw, &file, span_of(path), shell_why(&frame->call)) != CLAW_OK) {
        shell_explain(&frame->call);
        return false;
    }
    start_reading(frame, file);
    return true;
}

static bool redirect_output(shell_frame_t *frame, const char *path, bool append) {
    shell_call_t *call = &frame->call;
    if (frame->changing) {
        shell_fail(call, "a command's output goes to one file only");
        return false;
    }
    frame->changing = claw_user_change(call->claw, &frame->change, span_of(path), append, shell_why(call)) == CLAW_OK;
    if (!frame->changing) {
        shell_explain(call);
        return false;
    }
    send_output(frame, claw_writer_sink(&frame->change.writer));
    return true;
}

bool shell_redirect(shell_frame_t *frame, shell_token_t token) {
    shell_call_t *call = &frame->call;
    if (token.kind == SHELL_OUT_TO_ERR) {
        send_output(frame, call->err);
        return true;
    }
    if (token.kind == SHELL_ERR_TO || token.kind == SHELL_ERR_TO_OUT) {
        call->err = token.kind == SHELL_ERR_TO ? (sink_t){0} : call->out;
        return true;
    }
    if (!shell_expand(frame, token.text, false)) {
        return false;
    }
    const char *word = call->shell->work->words[--call->shell->work->word_count];
    char path[CLAW_PATH_BYTES];
    if (claw_names_folder(span_of(word))) {
        shell_fail(call, "a redirection takes a file, whose name does not end in a slash");
        return false;
    }
    if (strcmp(word, "/dev/null") != 0) {
        return shell_path(call, word, path) &&
               (token.kind == SHELL_FROM ? redirect_input(frame, path)
                                         : redirect_output(frame, path, token.kind == SHELL_APPEND));
    }
    if (token.kind == SHELL_FROM) {
        stop_reading(frame);
    } else {
        send_output(frame, (sink_t){0});
    }
    return true;
}

// What a failed pipeline wrote does not replace a file, unless that is a log of its errors.
static int close_change(shell_frame_t *frame, int status, bool is_log) {
    shell_call_t *call = &frame->call;
    claw_entry_t old;
    bool replaces = !frame->change.append && claw_stat(call->claw, frame->change.path, &old) == CLAW_OK;
    frame->changing = false;
    if (shell_interrupted(call) || (frame->stage_failed && replaces && !is_log)) {
        claw_abandon(&frame->change.writer);
        shell_fail(call, "%s was left as it was", frame->change.path);
        return status != SHELL_OK ? status : SHELL_FAILED;
    }
    return claw_user_commit(&frame->change, shell_why(call)) == CLAW_OK ? status : shell_explain(call);
}

static void remove_pipe(const shell_frame_t *frame, unsigned stage) {
    char path[CLAW_NAME_BYTES];
    pipe_path(frame, stage, path);
    claw_remove(frame->base.claw, path);
}

int shell_close_streams(shell_frame_t *frame, int status) {
    shell_call_t *call = &frame->call;
    bool is_log = call->err.context == &frame->change.writer;
    bool failed = status != SHELL_OK && !call->answered_no;
    call->err = frame->base.err;
    call->argc = 0; // what follows is the shell's to report
    if (frame->reading && frame->in.failed) {
        status = SHELL_FAILED;
        failed = true;
    }
    stop_reading(frame);
    if (frame->stage > 0) {
        remove_pipe(frame, frame->stage - 1u);
    }
    frame->stage_failed = frame->stage_failed || failed;
    status = frame->changing ? close_change(frame, status, is_log) : status;
    claw_status_t piped = frame->next_operator == SHELL_PIPE ? claw_commit(&frame->pipe) : CLAW_OK;
    if (piped != CLAW_OK) {
        status = shell_fail_file(call, "the pipe", piped);
        frame->skipping = true; // the next stage would take a part for the whole
    }
    if (frame->next_operator == SHELL_PIPE && (frame->skipping || frame->ended || shell_interrupted(call))) {
        remove_pipe(frame, frame->stage);
    }
    return status;
}
