#include "failure.h"

#include <string.h>

#include "backend.h"
#include "claw/state.h"

const claw_text_t claw_model_texts[] = {
    [CLAW_SAY_NO_KEY] = {"model.no_key", "There is no key for %s. Set one with `claw config set %s.key -`."},
    [CLAW_SAY_NO_URL] = {"model.no_url", "There is no server for %s. Name its whole endpoint, as in `claw config set "
                                         "%s.base_url http://192.168.1.20:11434/v1/chat/completions`."},
    [CLAW_SAY_NO_MODEL] = {"model.no_model",
                           "There is no model for %s. Name one with `claw config set %s.model NAME`."},
    [CLAW_SAY_STORAGE] = {"model.storage", "The request or its reply could not be stored: %s. Remove some sessions "
                                           "or files, and ask again."},
    [CLAW_SAY_SERVER_SAID] = {"model.server_said", " The server said: %s"},
    [CLAW_SAY_WAIT] = {"model.wait", " It asks for a wait of %d s."},
    [CLAW_SAY_UNREACHABLE] = {"model.unreachable", "Cannot reach %s (%s). Check the network, and %s.base_url."},
    [CLAW_SAY_UNTRUSTED] = {"model.untrusted", "Nothing was sent to %s (%s). Check %s.base_url, the dial's clock, "
                                               "and whether this network wants a sign-in."},
    [CLAW_SAY_TIMEOUT] = {"model.timeout", "%s was silent for %s. Ask again, or raise timeout_ms if %s is slow."},
    [CLAW_SAY_BROKEN] = {"model.broken", "The reply from %s broke off (%s), so none of its tools ran. Ask again, and "
                                         "if it keeps happening check the network and %s.base_url."},
    [CLAW_SAY_NOT_AN_API] = {"model.not_an_api", "%s answered with %s, not as this backend's API does. Check that "
                                                 "%s.base_url is the whole endpoint, and that backend suits it."},
    [CLAW_SAY_MOVED] = {"model.moved", "%s redirects (%s), and a key is sent to no other address. Set %s.base_url to "
                                       "the final one."},
    [CLAW_SAY_NOT_FOUND] = {"model.not_found", "%s has no such model or endpoint (%s). Check %s.model against "
                                               "`claw models`, and that base_url is the whole endpoint."},
    [CLAW_SAY_BAD_KEY] = {"model.bad_key", "%s refused the key (%s). Set a valid one with `claw config set %s.key -`."},
    [CLAW_SAY_FORBIDDEN] = {"model.forbidden", "%s forbids the request (%s). Check that %s.key may use this model."},
    [CLAW_SAY_QUOTA] = {"model.quota", "The account at %s is out of credit or quota (%s). Add some, or change %s.key."},
    [CLAW_SAY_RATE] = {"model.rate", "%s is limiting requests (%s). Ask again later, or check the quota of %s.key."},
    [CLAW_SAY_TOO_LONG] = {"model.too_long", "The conversation is too long for %s (%s). Start another with `claw "
                                             "session new`, lower context_budget, or change %s.model."},
    [CLAW_SAY_BUSY] = {"model.busy", "%s is busy or failing (%s). Ask again later, or change %s.model."},
    [CLAW_SAY_REFUSED] = {"model.refused", "%s refused the request (%s). Check %s.model, max_tokens and thinking."},
    [CLAW_SAY_THINKING] = {"model.thinking", "%s refused how the model is asked to think (%s). Try `claw config set "
                                             "thinking auto`, or off, or change %s.model."},
    [CLAW_SAY_OLD_THINKING] = {"model.old_thinking", "%s refused the model's earlier thinking (%s). Start another "
                                                     "conversation with `claw session new`, or change %s.model."},
    [CLAW_SAY_MAX_TOKENS] = {"model.max_tokens", "%s refused the reply's length (%s). Change max_tokens or %s.model."},
    [CLAW_SAY_WITHHELD] = {"model.withheld", "%s withheld the reply (%s). Ask in other words, or change %s.model."},
    [CLAW_SAY_BAD_CALL] = {"model.bad_call", "The model at %s made a malformed tool call (%s), so no tool ran. Ask "
                                             "again, or change %s.model."},
    [CLAW_SAY_CROWDED] = {"model.crowded", "The reply from %s has over %s calls and other parts, so no tool ran. Ask "
                                           "for less at a time, or change %s.model."},
    {0},
};

// A table of these ends with one that has no words.
typedef struct {
    const char *words; // in the error's code, type or message
    claw_saying_t saying;
} error_sign_t;

// Providers give one cause different statuses, and one status to different causes, so their words come first.
static const error_sign_t error_signs[] = {
    {"insufficient_quota", CLAW_SAY_QUOTA},
    {"credit balance", CLAW_SAY_QUOTA},
    {"billing_error", CLAW_SAY_QUOTA},
    {"rate_limit", CLAW_SAY_RATE},
    {"context_length_exceeded", CLAW_SAY_TOO_LONG},
    {"exceed_context_size", CLAW_SAY_TOO_LONG},
    {"prompt is too long", CLAW_SAY_TOO_LONG},
    {"maximum context length", CLAW_SAY_TOO_LONG},
    {"maximum number of tokens allowed", CLAW_SAY_TOO_LONG},
    {"the context length", CLAW_SAY_TOO_LONG},
    {"the available context", CLAW_SAY_TOO_LONG},
    {"API key not valid", CLAW_SAY_BAD_KEY},
    {"API key expired", CLAW_SAY_BAD_KEY},
    {"--jinja", CLAW_SAY_REFUSED},
    {"tool_use_failed", CLAW_SAY_BAD_CALL},
    {"error parsing tool call", CLAW_SAY_BAD_CALL},
    {0},
};

// What a refusal is about.
static const error_sign_t refusal_signs[] = {
    {"signature", CLAW_SAY_OLD_THINKING},
    {"`thinking`", CLAW_SAY_OLD_THINKING},
    {"encrypted_content", CLAW_SAY_OLD_THINKING},
    {"max_tokens", CLAW_SAY_MAX_TOKENS},
    {"max_completion_tokens", CLAW_SAY_MAX_TOKENS},
    {"max_output_tokens", CLAW_SAY_MAX_TOKENS},
    {"maxOutputTokens", CLAW_SAY_MAX_TOKENS},
    {"think", CLAW_SAY_THINKING},
    {"Think", CLAW_SAY_THINKING},
    {"reasoning", CLAW_SAY_THINKING},
    {"Reasoning", CLAW_SAY_THINKING},
    {"effort", CLAW_SAY_THINKING},
    {"Unsupported value", CLAW_SAY_THINKING}, // The effort is the only value that OpenAI's models differ on.
    {0},
};

static claw_saying_t saying_for_status(int status) {
    switch (status) {
    case 401:
        return CLAW_SAY_BAD_KEY;
    case 402:
        return CLAW_SAY_QUOTA;
    case 403:
        return CLAW_SAY_FORBIDDEN;
    case 404:
    case 405:
        return CLAW_SAY_NOT_FOUND;
    case 408:
    case 409:
        return CLAW_SAY_BUSY;
    case 413:
        return CLAW_SAY_TOO_LONG;
    case 429:
        return CLAW_SAY_RATE;
    default:
        if (status >= 300 && status < 400) {
            return CLAW_SAY_MOVED;
        }
        return status >= 500 ? CLAW_SAY_BUSY : CLAW_SAY_REFUSED;
    }
}

static claw_saying_t saying_for_words(claw_reply_t *reply, const error_sign_t *sign, claw_saying_t otherwise) {
    for (; sign->words != NULL; sign++) {
        if (strstr(claw_reply_word(reply, CLAW_SLOT_ERROR_CODE), sign->words) != NULL ||
            strstr(claw_reply_word(reply, CLAW_SLOT_ERROR_TYPE), sign->words) != NULL ||
            strstr(reply->message, sign->words) != NULL) {
            return sign->saying;
        }
    }
    return otherwise;
}

static claw_saying_t saying_for_error(claw_reply_t *reply, int status) {
    if (status == 200) {
        // An error inside a stream may bring a status of its own. Without one it is the server's, unless it says not.
        bool invalid = strcmp(claw_reply_word(reply, CLAW_SLOT_ERROR_TYPE), "invalid_request_error") == 0;
        status = claw_reply_number(reply, CLAW_SLOT_ERROR_CODE, invalid ? 400 : 500);
    }
    claw_saying_t saying = saying_for_status(status);
    saying = saying == CLAW_SAY_REFUSED ? saying_for_words(reply, refusal_signs, saying) : saying;
    return saying_for_words(reply, error_signs, saying);
}

static claw_failure_t failure_of(claw_status_t status, claw_saying_t saying, const char *detail) {
    claw_failure_t failure = {.status = saying == CLAW_SAY_TOO_LONG ? CLAW_TOO_BIG : status, .saying = saying};
    failure.passing = saying == CLAW_SAY_UNREACHABLE || saying == CLAW_SAY_BROKEN || saying == CLAW_SAY_RATE ||
                      saying == CLAW_SAY_BUSY || saying == CLAW_SAY_BAD_CALL;
    utf8_copy(failure.detail, sizeof failure.detail, span_of(detail));
    return failure;
}

claw_failure_t claw_storage_failure(claw_status_t status) {
    return failure_of(status == CLAW_FULL ? CLAW_FULL : CLAW_FAILED, CLAW_SAY_STORAGE, claw_status_text(status));
}

static claw_failure_t diagnose_error(claw_t *claw, const claw_response_t *response) {
    claw_reply_t *reply = &claw_state(claw)->scratch.model.reply;
    claw_failure_t failure =
        failure_of(CLAW_FAILED, saying_for_error(reply, response->status), "an error in the reply");
    if (response->status != 200) {
        text_format(failure.detail, sizeof failure.detail, "HTTP %d", response->status);
        if (strcmp(response->should_retry, "true") == 0 || strcmp(response->should_retry, "false") == 0) {
            failure.passing = response->should_retry[0] == 't';
        }
    }
    if (failure.passing) {
        const char *delay = claw_reply_word(reply, CLAW_SLOT_RETRY_DELAY);
        failure.wait_ms = claw_retry_after(response, delay, claw->port.utc(claw->port.context));
    }
    return failure;
}

static claw_failure_t diagnose_exchange(claw_t *claw, claw_status_t exchange) {
    claw_failure_t failure;
    switch (exchange) {
    case CLAW_UNREACHABLE:
        return failure_of(exchange, CLAW_SAY_UNREACHABLE, "no network, host or server");
    case CLAW_UNTRUSTED:
        return failure_of(exchange, CLAW_SAY_UNTRUSTED, "its certificate is not trusted");
    case CLAW_BROKEN:
        return failure_of(exchange, CLAW_SAY_BROKEN, "the connection ended");
    case CLAW_TIMEOUT:
        failure = failure_of(exchange, CLAW_SAY_TIMEOUT, "");
        text_format(failure.detail, sizeof failure.detail, "%d ms", (int)claw_config_number(claw, "timeout_ms"));
        return failure;
    case CLAW_FULL:
        return failure_of(CLAW_FAILED, CLAW_SAY_UNREACHABLE, "too little memory for a connection");
    default:
        return failure_of(CLAW_FAILED, CLAW_SAY_UNREACHABLE, claw_status_text(exchange));
    }
}

static claw_failure_t diagnose_body(claw_reply_t *reply, const claw_response_t *response, claw_verdict_t verdict) {
    claw_failure_t failure;
    switch (verdict) {
    case CLAW_REPLY_UNSTORED:
        return claw_storage_failure(claw_reply_storage(reply));
    case CLAW_REPLY_WITHHELD:
        return failure_of(CLAW_FAILED, CLAW_SAY_WITHHELD, claw_reply_word(reply, CLAW_SLOT_STOP));
    case CLAW_REPLY_BAD_CALL:
        return failure_of(CLAW_INVALID, CLAW_SAY_BAD_CALL,
                          claw_reply_blames_call(reply) ? claw_reply_word(reply, CLAW_SLOT_STOP)
                                                        : "its arguments are no JSON object");
    case CLAW_REPLY_CROWDED:
        failure = failure_of(CLAW_INVALID, CLAW_SAY_CROWDED, "");
        text_format(failure.detail, sizeof failure.detail, "%d", CLAW_REPLY_PARTS);
        return failure;
    default:
        break;
    }
    if (!reply->recognised && (reply->any_document || strstr(response->content_type, "event-stream") == NULL)) {
        bool page = strstr(response->content_type, "html") != NULL;
        return failure_of(CLAW_INVALID, CLAW_SAY_NOT_AN_API, page ? "an HTML page" : "something else");
    }
    return failure_of(CLAW_BROKEN, CLAW_SAY_BROKEN,
                      verdict == CLAW_REPLY_GARBLED ? "an event is not JSON" : "the stream has no proper end");
}

claw_failure_t claw_diagnose(claw_t *claw, claw_status_t exchange, const claw_response_t *response,
                             claw_verdict_t verdict) {
    if (verdict == CLAW_REPLY_ERROR || (response->status != 0 && response->status != 200)) {
        return diagnose_error(claw, response);
    }
    return exchange != CLAW_OK ? diagnose_exchange(claw, exchange)
                               : diagnose_body(&claw_state(claw)->scratch.model.reply, response, verdict);
}

// Servers echo a key, whole or in part, so every run of bytes that it shares with the text is blanked out.
static void hide_key(char *text, const char *key) {
    size_t key_size = strlen(key);
    size_t run = key_size < 8 ? key_size : 8;
    size_t size = strlen(text);
    size_t hidden_to = 0;
    for (size_t at = 0; at < size && run > 0; at++) {
        for (size_t from = 0; at + run <= size && from + run <= key_size; from++) {
            hidden_to = memcmp(text + at, key + from, run) == 0 ? at + run : hidden_to;
        }
        if (at < hidden_to) {
            text[at] = '*';
        }
    }
}

// A server's words reach terminals and chats, as one line of plain text.
static void make_harmless(char *text, const char *key) {
    hide_key(text, key);
    for (span_t rest = span_of(text); rest.size > 0;) {
        uint32_t code = 0;
        size_t size = utf8_decode(rest, &code);
        if (code < ' ' || (code >= 0x7F && code < 0xA0)) {
            memset(text, ' ', size);
        }
        text += size;
        rest = (span_t){text, rest.size - size};
    }
}

void claw_explain(claw_t *claw, const claw_failure_t *failure, sink_t why) {
    const claw_text_t *text = &claw_model_texts[failure->saying];
    if (failure->saying == CLAW_SAY_STORAGE) {
        claw_say(claw, why, text, failure->detail);
        return;
    }
    const claw_target_t *target = &claw_state(claw)->scratch.model.target;
    char url[160]; // without its query, where some gateways take a secret
    utf8_copy(url, sizeof url, (span_t){target->url, strcspn(target->url, "?")});
    char detail[sizeof failure->detail];
    memcpy(detail, failure->detail, sizeof detail);
    make_harmless(detail, "");
    claw_say(claw, why, text, url, detail, target->backend->name);

    if (failure->wait_ms > 0) {
        claw_say(claw, why, &claw_model_texts[CLAW_SAY_WAIT], (int)((failure->wait_ms + 999) / 1000));
    }
    char *message = claw_state(claw)->scratch.model.reply.message;
    if (message[0] != '\0') {
        make_harmless(message, target->key);
        claw_say(claw, why, &claw_model_texts[CLAW_SAY_SERVER_SAID], message);
    }
}
