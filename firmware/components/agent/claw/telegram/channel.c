// The way back to a chat.
#include "bot.h"

static bot_place_t place_of(const claw_job_t *job) {
    return (bot_place_t){job->address, job->topic};
}

static void show_typing(claw_t *claw, const claw_job_t *job) {
    if (job->kind != CLAW_PROMPT) {
        return;
    }
    char bytes[96];
    text_buffer_t body = TEXT_BUFFER(bytes);
    json_writer_t json = {.sink = text_buffer_sink(&body)};
    bot_begin_body(claw, &json, place_of(job));
    json_put_string(&json, "action", "typing");
    json_end_object(&json);
    bot_call(claw, &(bot_call_t){.method = "sendChatAction", .body = span_of(bytes), .cancel = claw_stopped});
}

static void chat_takes_text(claw_t *claw, const claw_job_t *job, span_t piece) {
    (void)job;
    sink_put(send_spool(claw), piece);
}

// The one connection is free between model calls, so this is when a /stop can be heard.
static void chat_sees_tool(claw_t *claw, const claw_job_t *job, const char *name) {
    (void)name;
    send_flush(claw, place_of(job));
    updates_poll(claw, 0, claw_stopped);
}

static void chat_ends(claw_t *claw, const claw_job_t *job, const char *failure) {
    if (failure != NULL) {
        send_failure(claw, place_of(job), failure);
    } else {
        send_flush(claw, place_of(job));
    }
}

static void chat_is_asked(claw_t *claw, const claw_job_t *job, const claw_question_t *question) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    if (send_question(claw, place_of(job), question)) {
        state->asked = group_current(claw, job->address);
        state->question = state->reply.sent;
    }
}

static void chat_listens(claw_t *claw, const claw_job_t *job, uint32_t ms) {
    (void)job;
    if (!updates_poll(claw, ms, claw_settled)) {
        uint32_t rest = updates_rest(claw);
        claw_wait(claw, rest > 0 && rest < ms ? rest : ms, claw_settled);
    }
}

static void chat_settles(claw_t *claw, const claw_job_t *job, int choice) {
    (void)job;
    (void)choice;
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    char body[80];
    if (state->asked != 0) {
        text_format(body, sizeof body, "{\"chat_id\":%lld,\"message_id\":%lld}", (long long)state->asked,
                    (long long)state->question);
        state->asked = 0;
        bot_call(claw,
                 &(bot_call_t){.method = "editMessageReplyMarkup", .body = span_of(body), .cancel = claw_closing});
    }
}

const claw_channel_t claw_telegram_channel = {
    .name = "telegram",
    .begin = show_typing,
    .text = chat_takes_text,
    .tool = chat_sees_tool,
    .end = chat_ends,
    .ask = chat_is_asked,
    .listen = chat_listens,
    .settle = chat_settles,
};
