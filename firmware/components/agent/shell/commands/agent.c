// The commands that reach the agent.
#include <string.h>

#include "commands.h"
#include "runtime/queue.h"

// Only a line that the person typed keeps their rights here. A script may have been written by the model, so even when
// the person starts it, it can neither change a setting nor read one.
static bool run_agent_command(shell_call_t *call, span_t line) {
    claw_job_t *job = &call->claw->job;
    claw_job_kind_t kind = job->kind;
    job->kind = shell_is_typed(call) ? kind : CLAW_SCRIPT;
    bool done = claw_command_run(call->claw, line, call->out, shell_why(call));
    job->kind = kind;
    call->claw->has_model_text |=
        span_is_among(span_word(&line), "cron, memory, session, skills, tool"); // may print some
    return done;
}

typedef struct {
    sink_t sink;
    bool mid_line;
} answer_t;

// A model's words must not drive the terminal.
static void write_answer(void *context, const void *bytes, size_t size) {
    answer_t *answer = context;
    for (span_t rest = {bytes, size}; rest.size > 0;) {
        uint32_t code = 0;
        span_t character = {rest.bytes, utf8_decode(rest, &code)};
        if (code == '\n' || code == '\t' || (code >= ' ' && code < 0x7F) || code >= 0xA0) {
            sink_put(answer->sink, character);
            answer->mid_line = code != '\n';
        }
        rest = (span_t){rest.bytes + character.size, rest.size - character.size};
    }
}

static bool ask_agent(shell_call_t *call, const char *text) {
    if (call->claw->job.kind != CLAW_COMMAND) {
        sink_print(shell_why(call), "a line that runs unattended calls no model. Schedule a prompt instead.");
        return false;
    }
    answer_t answer = {call->out, false};
    const char *failure = call->claw->converse(call->claw, span_of(text), (sink_t){write_answer, &answer});
    sink_print(call->out, "%s", answer.mid_line ? "\n" : "");
    sink_print(shell_why(call), "%s", failure != NULL ? failure : "");
    return failure == NULL;
}

int shell_chat(shell_call_t *call, const char *line) {
    bool done = line[0] == '/' ? run_agent_command(call, span_of(line + 1)) : ask_agent(call, line);
    return done ? SHELL_OK : shell_explain(call);
}

int shell_claw(shell_call_t *call) {
    if (call->scope->in_tool) {
        return shell_fail(call, "a tool cannot run the agent's commands. Use the other tools.");
    }
    if (call->argc == 1 && call->on_screen && shell_is_typed(call)) {
        call->terminal->chatting = true;
        sink_print(call->out, "Type to the agent. Try /help, or exit.\n");
        return SHELL_OK;
    }
    bool asks = call->argc > 1 && strcmp(call->argv[1], "ask") == 0;
    if (call->argc < 2 + asks) {
        return shell_usage(call);
    }
    char text[SHELL_LINE_BYTES];
    text_buffer_t line = text_buffer(text, sizeof text);
    for (int i = 1 + asks; i < call->argc; i++) {
        sink_print(text_buffer_sink(&line), "%s%s", i > 1 + asks ? " " : "", call->argv[i]);
    }
    if (line.cut) {
        return shell_fail(call, "its words have %d bytes at most", LIMIT_SHELL_LINE_BYTES);
    }
    return (asks ? ask_agent(call, text) : run_agent_command(call, span_of(text))) ? SHELL_OK : shell_explain(call);
}

// A job's text is left out, since it may hold a key.
int shell_ps(shell_call_t *call) {
    static const char *const kinds[] = {[CLAW_PROMPT] = "prompt", [CLAW_COMMAND] = "command", [CLAW_SCRIPT] = "script"};
    claw_queued_t queued;
    for (size_t i = 0; claw_queue_peek(call->claw, i, &queued); i++) {
        const char *state = i == 0 ? "runs" : queued.stopped ? "cancelled" : "waits";
        sink_print(call->out, "%u %s: %s from %s\n", (unsigned)queued.number, state, kinds[queued.job.kind],
                   queued.job.channel->name);
    }
    return SHELL_OK;
}

bool shell_check_typed(shell_call_t *call) {
    if (!shell_is_typed(call)) {
        shell_fail(call, "that works only when it is typed at the device or over its cable");
    }
    return shell_is_typed(call);
}

int shell_kill(shell_call_t *call) {
    int64_t number = 0;
    if (call->argc != 2 || !span_to_number(span_of(call->argv[1]), &number)) {
        return shell_usage(call);
    }
    if (!shell_check_typed(call)) {
        return SHELL_FAILED;
    }
    return claw_queue_stop_waiting(call->claw, number) ? SHELL_OK : shell_fail(call, "no such job waits. See ps.");
}
