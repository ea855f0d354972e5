// The channel to the computer: the claw messages of docs/contributing/device-link.md. Nothing in it can answer a
// question.
#include <string.h>

#include "claw/console.h"
#include "internal.h"
#include "runtime/question.h"

// The agent's task hands over one piece at a time, and waits while the dial's task has yet to send the last.

static bool out_is_free(claw_t *claw) {
    claw_lock(claw);
    bool is_free = claw->shared.out.kind == CLAW_OUT_NONE || claw->shared.queue.closing;
    claw_unlock(claw);
    return is_free;
}

// Returns how much of the text was taken, or -1 if there is no room. The lock is held.
static int add_out(claw_t *claw, const claw_job_t *job, claw_out_kind_t kind, span_t text) {
    claw_out_t *out = &claw->shared.out;
    if (out->kind == CLAW_OUT_NONE) {
        out->kind = kind;
        out->request = (uint32_t)job->address;
        out->index = kind != CLAW_OUT_DECISION ? ++claw_state(claw)->agent.pieces : 0;
        out->size = 0;
    } else if (kind != CLAW_OUT_TEXT || out->kind != kind || out->size + (size_t)UTF8_MAX_BYTES > sizeof out->text) {
        return -1;
    }
    size_t room = sizeof out->text - out->size;
    span_t part = text.size <= room ? text : span_whole((span_t){text.bytes, room});
    memcpy(out->text + out->size, part.bytes, part.size);
    out->size = (uint16_t)(out->size + part.size);
    return (int)part.size;
}

static void put_out(claw_t *claw, const claw_job_t *job, claw_out_kind_t kind, span_t text) {
    while (!claw_closing(claw)) {
        claw_lock(claw);
        int taken = add_out(claw, job, kind, text);
        claw_unlock(claw);
        claw->port.wake_dial(claw->port.context);
        if (taken < 0) {
            claw_wait(claw, LIMIT_PING_MS, out_is_free);
        } else if ((size_t)taken == text.size || kind != CLAW_OUT_TEXT) {
            return;
        } else {
            text = (span_t){text.bytes + taken, text.size - (size_t)taken};
        }
    }
}

static void console_begin(claw_t *claw, const claw_job_t *job) {
    (void)job;
    claw_state(claw)->agent.pieces = 0;
}

static void console_text(claw_t *claw, const claw_job_t *job, span_t piece) {
    put_out(claw, job, CLAW_OUT_TEXT, piece);
}

static void console_tool(claw_t *claw, const claw_job_t *job, const char *name) {
    put_out(claw, job, CLAW_OUT_TOOL, span_of(name));
}

static void console_ask(claw_t *claw, const claw_job_t *job, const claw_question_t *question) {
    span_t title = span_of("A question");
    card_find(question->card, CARD_TITLE, &title);
    put_out(claw, job, CLAW_OUT_ASKING, title);
}

static void console_end(claw_t *claw, const claw_job_t *job, const char *failure) {
    put_out(claw, job, CLAW_OUT_END, span_of(failure != NULL ? failure : ""));
}

static const claw_channel_t console_channel = {.name = "console",
                                               .cable = true,
                                               .begin = console_begin,
                                               .text = console_text,
                                               .tool = console_tool,
                                               .ask = console_ask,
                                               .end = console_end};

static bool is_attached(claw_t *claw) {
    claw_lock(claw);
    bool attached = claw->shared.hub_attached && !claw->shared.queue.closing;
    claw_unlock(claw);
    return attached;
}

void claw_console_send_decisions(claw_t *claw) {
    claw_entry_t entry;
    claw_file_t file;
    if (!is_attached(claw) || claw_stat(claw, CLAW_DECISIONS, &entry) != CLAW_OK ||
        claw_open(claw, &file, CLAW_DECISIONS) != CLAW_OK) {
        return;
    }
    char line[256];
    size_t size = sizeof line;
    for (uint32_t offset = 0; claw_read(file, offset, line, &size) == CLAW_OK && size > 0; size = sizeof line) {
        const char *end = memchr(line, '\n', size);
        size = end != NULL ? (size_t)(end - line) : size;
        if (size > 0) {
            put_out(claw, &(claw_job_t){0}, CLAW_OUT_DECISION, (span_t){line, size});
        }
        offset += (uint32_t)size + 1;
    }
    claw_close(file);
    // If the hub has left meanwhile they all go again, and it records each once.
    if (claw_wait(claw, LIMIT_PING_MS, out_is_free) && is_attached(claw)) {
        claw_remove(claw, CLAW_DECISIONS);
    }
}

// The rest runs on the dial's task.

typedef struct {
    uint32_t request, index;
    const char *kind;
    span_t text;
} piece_t;

static void compose_piece(json_writer_t *json, const app_t *app, const void *subject) {
    const piece_t *piece = subject;
    (void)app;
    json_put_number(json, "n", piece->request);
    json_put_number(json, "index", piece->index);
    json_put_string(json, "kind", piece->kind);
    sink_put(json_begin_string(json, "text"), piece->text);
    json_end_string(json);
}

static void compose_decision(json_writer_t *json, const app_t *app, const void *subject) {
    const claw_out_t *out = subject;
    span_t rest = {out->text, out->size};
    (void)app;
    for (int i = 0; i < 2; i++) {
        int64_t number = 0;
        span_to_number(span_word(&rest), &number);
        json_put_number(json, i == 0 ? "n" : "time", number);
    }
    sink_put(json_begin_string(json, "kind"), span_word(&rest));
    json_end_string(json);
    sink_put(json_begin_string(json, "text"), span_trim(rest));
    json_end_string(json);
}

void claw_console_flush(claw_t *claw, app_t *app) {
    static const char *const kinds[] = {
        [CLAW_OUT_TEXT] = "text", [CLAW_OUT_TOOL] = "tool", [CLAW_OUT_ASKING] = "asking", [CLAW_OUT_END] = "end"};
    claw_out_t *out = &claw->shared.out;
    claw_lock(claw);
    bool waits = out->kind != CLAW_OUT_NONE;
    bool attached = !claw->shared.hub_attached && app_is_linked(app);
    claw->shared.hub_attached = app_is_linked(app);
    if (out->kind == CLAW_OUT_DECISION) {
        send_message(app, "claw.card", compose_decision, out);
    } else if (waits) {
        piece_t piece = {out->request, out->index, kinds[out->kind], {out->text, out->size}};
        send_message(app, "claw.out", compose_piece, &piece);
    }
    out->kind = CLAW_OUT_NONE;
    claw_unlock(claw);
    if (waits || attached) {
        claw->port.wake(claw->port.context);
    }
}

// Answers for a job that is not running. Such a piece has the index 0.
static void reply_at_once(app_t *app, const message_t *message, const char *kind, const char *text) {
    send_message(app, "claw.out", compose_piece, &(piece_t){(uint32_t)message->n, 0, kind, span_of(text)});
}

static claw_status_t take_part(claw_t *claw, const message_t *message) {
    claw_job_t job = {.channel = &console_channel, .address = message->n};
    if (!span_is_among(message->kind, "prompt, command, script") || message->size < 1 || message->offset < 0) {
        return CLAW_INVALID;
    }
    if (message->offset == 0) {
        job.kind = span_is(message->kind, "prompt") ? CLAW_PROMPT : CLAW_SCRIPT;
        job.kind = span_is(message->kind, "command") ? CLAW_COMMAND : job.kind;
        job.text.size = (size_t)message->size;
        claw_queue_drop_partial(claw);
        claw_status_t status = claw_queue_reserve(claw, &job);
        if (status != CLAW_OK) {
            return status;
        }
    }
    job.text = message->text;
    return claw_queue_fill(claw, &job, (size_t)message->offset);
}

static const char *refusal_of(claw_status_t status) {
    if (status == CLAW_FULL) {
        return "claw's queue is full. Try again when it has caught up.";
    }
    return status == CLAW_TOO_BIG ? "That is too long for claw." : "Part of the request was lost. Try again.";
}

bool claw_console_receive(claw_t *claw, app_t *app, const message_t *message) {
    if (span_is(message->t, "claw.stop")) {
        if (claw_queue_cancel(claw, &console_channel, message->n)) {
            reply_at_once(app, message, "end", "Stopped.");
        }
        return true;
    }
    if (!span_is(message->t, "claw.request")) {
        return false;
    }
    claw_status_t status = take_part(claw, message);
    if (status != CLAW_OK) {
        reply_at_once(app, message, "end", refusal_of(status));
    } else if (message->offset + (int64_t)message->text.size == message->size) {
        char wait[96];
        text_buffer_t buffer = TEXT_BUFFER(wait);
        claw_queue_explain_wait(claw, text_buffer_sink(&buffer));
        reply_at_once(app, message, "queued", wait);
    }
    return true;
}
