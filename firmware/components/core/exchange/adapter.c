// A client that speaks as an adapter, with no hub between. Its messages become the ones that a hub would send.
#include <string.h>

#include "internal.h"
#include "mask.h"

#define NO_SESSION "no such session: send hello first"

void adapter_connect(exchange_t *exchange, uint8_t source) {
    message_t welcome = {.t = span_of("welcome"), .proto = LIMIT_PROTO, .app = span_of("agent-dial")};
    app_deliver(exchange->app, source, &welcome);
}

static const dial_session_t *session_named(const exchange_t *exchange, uint8_t source, span_t id) {
    int index = dial_find(&exchange->app->dial, source, id);
    return index == DIAL_NONE ? NULL : &exchange->app->dial.sessions[index];
}

static span_t either(span_t given, span_t otherwise) {
    return given.size > 0 ? given : otherwise;
}

// A field that is left out keeps its value. At first, an id such as cli:deploy gives the harness and the name.
static const char *announce(exchange_t *exchange, uint8_t source, message_t *hello) {
    const dial_t *dial = &exchange->app->dial;
    const dial_session_t *known = session_named(exchange, source, hello->id);
    const char *no_room = "the dial has no room for another session; try again in a moment";
    if (known == NULL && dial_count(dial, source) >= LIMIT_SESSIONS - dial_reserved(dial, source)) {
        return no_room;
    }
    char name[LIMIT_NAME_BYTES + 1];
    char harness[LIMIT_HARNESS_BYTES + 1];
    const char *colon = memchr(hello->id.bytes, ':', hello->id.size);
    size_t head = colon != NULL ? (size_t)(colon - hello->id.bytes) : 0;
    span_t tail = colon != NULL ? (span_t){colon + 1, hello->id.size - head - 1} : hello->id;
    utf8_copy(name, sizeof name, known != NULL ? span_of(known->name) : either(tail, hello->id));
    utf8_copy(harness, sizeof harness, known != NULL ? span_of(known->harness) : (span_t){hello->id.bytes, head});

    hello->t = span_of("agent");
    hello->partial = true;
    hello->name = either(hello->name, span_of(name));
    hello->harness = either(hello->harness, span_of(harness));
    hello->caps = hello->has_caps || known == NULL ? hello->caps : known->caps;
    app_deliver(exchange->app, source, hello);
    return session_named(exchange, source, hello->id) != NULL ? NULL : no_room;
}

static void tell_as(exchange_t *exchange, uint8_t source, message_t *message, const char *t) {
    message->t = span_of(t);
    app_deliver(exchange->app, source, message);
}

static void end_wait(exchange_t *exchange, const dial_session_t *session) {
    message_t close = {.t = span_of("question.close"), .id = span_of(session->id)};
    if (session->request.at_terminal) {
        app_deliver(exchange->app, session->source, &close);
    }
}

// Gives the end of a turn the outcome that a hub would. With no room for a whole answer, only the recap can ask.
static void end_turn(exchange_t *exchange, const dial_session_t *session, message_t *message) {
    bool stopping = session->outcome == DIAL_OUTCOME_STOPPING;
    span_t text = message->text;
    held_end(exchange, session, NULL, EXCHANGE_CLOSED);
    held_sync(exchange); // A question's row would keep a summary from filing its own.
    if (span_is(message->t, "turn.error")) {
        message->t = span_of(stopping ? "turn.done" : "summary");
        message->text = either(message->message, span_of("Failed"));
        message->outcome = span_of(stopping ? "stopped" : "failed");
    } else if (span_is(message->t, "summary") && text.size > 0 && text.bytes[text.size - 1] == '?') {
        message->outcome = either(message->outcome, span_of("question"));
    } else if (session->working) {
        message->outcome = either(message->outcome, span_of("done"));
    }
    app_deliver(exchange->app, session->source, message);
}

static const char *follow(exchange_t *exchange, const dial_session_t *session, message_t *message) {
    span_t t = message->t;
    if (span_is(t, "turn.started")) {
        end_wait(exchange, session);
        if (message->fresh) {
            tell_as(exchange, session->source, message, "turn.done");
        }
        tell_as(exchange, session->source, message, "turn.started");
    } else if (span_is(t, "turn.done") || span_is(t, "turn.error") || span_is(t, "summary")) {
        end_wait(exchange, session);
        end_turn(exchange, session, message);
    } else if (span_is(t, "question.close")) {
        end_wait(exchange, session);
        held_end(exchange, session, &message->request_id, EXCHANGE_CLOSED);
        return message->request_id.size > 0 ? NULL : "question.close needs a requestId";
    } else if (span_is(t, "bye")) {
        tell_as(exchange, session->source, message, "agent.gone");
    } else if (!span_is(t, "receipt") && !span_is(t, "answer.late")) {
        return "unknown message type";
    }
    return NULL;
}

// Masks a string that was decoded in place, which leaves room to terminate it.
static span_t masked(char *payload, span_t string) {
    if (string.size == 0) {
        return string;
    }
    char *text = payload + (string.bytes - payload);
    text[string.size] = '\0';
    mask_credentials(text);
    return span_of(text);
}

static const char *handle_event(exchange_t *exchange, uint8_t source, char *text, size_t size) {
    message_t *message = &exchange->app->message; // idle between frames, and too large for this stack frame
    if (!message_read(message, text, size)) {
        return "a message is a JSON object with one string t, and fields of the documented types";
    }
    if (!dial_is_id(message->id)) {
        return "a message needs an id of 1 to 47 printable ASCII characters";
    }
    if (span_is(message->t, "hello")) {
        return announce(exchange, source, message);
    }
    const dial_session_t *session = session_named(exchange, source, message->id);
    if (session == NULL) {
        return span_is(message->t, "bye") ? NULL : NO_SESSION;
    }
    message->text = masked(text, message->text);
    message->message = masked(text, message->message);
    return follow(exchange, session, message);
}

void adapter_receive(exchange_t *exchange, exchange_client_t *client, char *text, size_t size) {
    uint8_t source = client_source(exchange, client);
    span_t message = {text, size};
    effect_t about = {0};
    bool named = value_copy(value_member(message, "id"), about.id, sizeof about.id);
    const char *error = NULL;
    if (value_says(value_member(message, "t"), "question")) {
        value_copy(value_member(message, "requestId"), about.request_id, sizeof about.request_id);
        const dial_session_t *session = named ? session_named(exchange, source, span_of(about.id)) : NULL;
        error = session != NULL ? held_open(exchange, session, message) : NO_SESSION;
    } else {
        error = handle_event(exchange, source, text, size);
    }
    if (error != NULL) {
        command_add(client, &about, error);
    }
    held_sync(exchange);
}
