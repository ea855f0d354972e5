// One call of the Bot API.
#include <string.h>

#include "bot.h"
#include "runtime/config.h"

// How much longer than a call's own wait the server may be silent.
#define GRACE_MS 15000

static bool compose_url(claw_t *claw, const char *method) {
    char value[CLAW_VALUE_BYTES];
    text_buffer_t url = text_buffer(claw_state(claw)->telegram.url, sizeof claw_state(claw)->telegram.url);
    claw_config(claw, "telegram.url", value, sizeof value);
    size_t size = strlen(value);
    sink_put(text_buffer_sink(&url), (span_t){value, size - (size > 0 && value[size - 1] == '/')});
    bool has_token = claw_config(claw, "telegram.token", value, sizeof value);
    sink_print(text_buffer_sink(&url), "/bot%s/%s", value, method);
    return has_token && !url.cut;
}

typedef struct {
    claw_telegram_state_t *state;
    const bot_call_t *call;
} bot_exchange_t;

static claw_status_t write_call(void *context, sink_t sink) {
    const bot_call_t *call = ((bot_exchange_t *)context)->call;
    return call->write_body(call->context, sink);
}

static bool take_bytes(void *context, span_t bytes) {
    return reply_take(((bot_exchange_t *)context)->state, bytes);
}

bot_result_t bot_call(claw_t *claw, const bot_call_t *call) {
    static const claw_header_t headers[] = {{"Content-Type", "application/json"}};
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    reply_begin(state);
    if (!compose_url(claw, call->method)) {
        return (bot_result_t){CLAW_INVALID, 0};
    }
    claw_http_t http = {
        .request = {.method = "POST",
                    .url = state->url,
                    .headers = headers,
                    .header_count = 1,
                    .timeout_ms = call->wait_s * 1000 + GRACE_MS,
                    .cancel = {call->cancel, claw}},
        .body = call->body,
        .write_body = call->write_body != NULL ? write_call : NULL,
        .take = take_bytes,
        .context = &(bot_exchange_t){state, call},
    };
    claw_status_t status = claw_http(claw, &http);
    if (status == CLAW_OK && !(reply_end(state) && state->reply.ok)) {
        status = CLAW_INVALID;
    }
    return (bot_result_t){status, http.response.status};
}

static void explain_failure(claw_t *claw, bot_result_t result, sink_t out) {
    const char *description = claw_state(claw)->telegram.reply.description;
    if (result.code == 401 || result.code == 404) {
        sink_print(out, "Telegram refuses the token. Set telegram.token to the one from BotFather.");
    } else if (result.code == 409) {
        sink_print(out, "Another program reads this bot, or it has a webhook. End that, or give the dial its own bot.");
    } else if (description[0] != '\0') {
        sink_print(out, "Telegram says: %s", description);
    } else if (result.status == CLAW_INVALID) {
        sink_print(out, "The reply (HTTP %d) is not Telegram's. Check telegram.url and the network.", result.code);
    } else {
        sink_print(out, "Telegram: %s.", claw_status_text(result.status));
    }
}

void bot_complain(claw_t *claw, bot_result_t result) {
    text_buffer_t problem = text_buffer(claw_state(claw)->telegram.problem, sizeof claw_state(claw)->telegram.problem);
    explain_failure(claw, result, text_buffer_sink(&problem));
}

void bot_begin_body(claw_t *claw, json_writer_t *json, bot_place_t place) {
    json_begin_object(json, NULL);
    json_put_number(json, "chat_id", group_current(claw, place.chat));
    if (place.topic != 0) {
        json_put_number(json, "message_thread_id", place.topic);
    }
}
