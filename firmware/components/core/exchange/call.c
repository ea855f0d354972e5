// One request, from its header to its reply.
#include <string.h>

#include "crc.h"
#include "internal.h"

#define QUOTED(number) #number
#define TEXT_OF(number) QUOTED(number)

typedef struct {
    char name[LIMIT_EXCHANGE_NAME_BYTES + 1];
    span_t messages;
    uint32_t seq, wait_ms, link, sound;
} envelope_t;

static exchange_call_t refusal(int status, const char *error) {
    return (exchange_call_t){.status = status, .error = error};
}

static exchange_call_t unauthorized(void) {
    return refusal(401, "send the token from device.json as 'Authorization: Bearer TOKEN', or pair again over USB");
}

static span_t token_of(span_t authorization) {
    static const char scheme[] = "bearer ";
    size_t at = 0;
    while (at < strlen(scheme) && at < authorization.size && (authorization.bytes[at] | ' ') == scheme[at]) {
        at++;
    }
    return at == strlen(scheme) ? (span_t){authorization.bytes + at, authorization.size - at} : (span_t){0};
}

exchange_call_t exchange_authorize(const exchange_t *exchange, span_t authorization, size_t size) {
    if (!client_is_paired(exchange, token_of(authorization))) {
        return unauthorized();
    }
    if (size > LIMIT_EXCHANGE_BODY_BYTES) {
        return refusal(413, "a body has a Content-Length of at most " TEXT_OF(LIMIT_EXCHANGE_BODY_BYTES) " bytes");
    }
    return (exchange_call_t){.status = EXCHANGE_OK};
}

// Returns what is wrong with a body, or NULL.
static const char *read_envelope(span_t body, envelope_t *envelope) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    size_t mark = strlen(byte_order_mark);
    if (body.size >= mark && memcmp(body.bytes, byte_order_mark, mark) == 0) {
        body = (span_t){body.bytes + mark, body.size - mark};
    }
    span_t object;
    if (!value_is_json(body) || !value_next(&body, &object) || !value_is(object, VALUE_OBJECT)) {
        return "the body is one JSON object, in UTF-8: {\"client\": NAME, \"messages\": [...]}";
    }
    if (!value_copy(value_member(object, "client"), envelope->name, sizeof envelope->name) || !envelope->name[0]) {
        return "client is a name of your choice, of 1 to " TEXT_OF(LIMIT_EXCHANGE_NAME_BYTES) " bytes";
    }
    envelope->messages = value_member(object, "messages");
    if (envelope->messages.size > 0 && !value_is(envelope->messages, VALUE_ARRAY)) {
        return "messages is a list";
    }
    bool whole = value_number(value_member(object, "seq"), &envelope->seq) &&
                 value_number(value_member(object, "wait"), &envelope->wait_ms) &&
                 value_number(value_member(object, "link"), &envelope->link) &&
                 value_number(value_member(object, "sound"), &envelope->sound);
    return whole ? NULL : "seq, wait, link and sound are whole numbers from 0 to 2147483647";
}

// This only chooses the status. No path leads from the exchange to the code that handles such a message.
static bool needs_cable(span_t messages) {
    static const char *const families[] = {"pair", "forget", "wifi", "diag", "claw", "shell"};
    span_t message;
    for (span_t rest = value_inside(messages); value_next(&rest, &message);) {
        char t[32];
        value_copy(value_member(message, "t"), t, sizeof t);
        for (size_t i = 0; i < sizeof families / sizeof families[0]; i++) {
            if (span_is((span_t){t, strcspn(t, ".")}, families[i])) {
                return true;
            }
        }
    }
    return false;
}

typedef enum { ORDER_NEW, ORDER_REPEAT, ORDER_WRONG } order_t;

// Without a seq, a request counts as a retry if it repeats the last body and the last reply had no commands.
static order_t place_unnumbered(exchange_client_t *client, uint32_t crc, bool connected) {
    exchange_recent_t last = client->recent[0];
    client->recent[0] = (exchange_recent_t){.seq = last.seq + 1, .crc = crc};
    client->recent[1] = (exchange_recent_t){0};
    return connected && last.crc == crc && !last.eventful ? ORDER_REPEAT : ORDER_NEW;
}

static order_t place_numbered(exchange_client_t *client, uint32_t seq, uint32_t crc) {
    exchange_recent_t *recent = client->recent;
    if (seq > recent[0].seq) {
        recent[1] = recent[0];
        recent[0] = (exchange_recent_t){.seq = seq, .crc = crc};
        return ORDER_NEW;
    }
    const exchange_recent_t *first = &recent[seq != recent[0].seq];
    return first->seq == seq && first->crc == crc ? ORDER_REPEAT : ORDER_WRONG;
}

static void deliver(exchange_t *exchange, exchange_client_t *client, char *body, span_t messages) {
    if (client->link == 0) {
        adapter_connect(exchange, client_source(exchange, client));
    }
    span_t message;
    for (span_t rest = value_inside(messages); value_next(&rest, &message);) {
        char *text = body + (message.bytes - body);
        (client->link != 0 ? hub_receive : adapter_receive)(exchange, client, text, message.size);
    }
}

exchange_call_t exchange_begin(exchange_t *exchange, span_t authorization, char *body, size_t size) {
    dial_t *dial = &exchange->app->dial;
    exchange_call_t call = exchange_authorize(exchange, authorization, size);
    if (call.status != EXCHANGE_OK) {
        return call;
    }
    envelope_t envelope;
    const char *fault = read_envelope((span_t){body, size}, &envelope);
    if (fault != NULL) {
        return refusal(400, fault);
    }
    if (needs_cable(envelope.messages)) {
        return refusal(403, "provisioning, diagnostics, the resident agent and the shell need the USB cable");
    }
    exchange_client_t *client = client_admit(exchange, token_of(authorization), envelope.name, envelope.link);
    if (client == NULL) {
        return refusal(503, "the dial serves " TEXT_OF(LIMIT_EXCHANGE_CLIENTS) " clients at once; try again later");
    }
    uint8_t source = client_source(exchange, client);
    uint32_t crc = crc32_update(CRC32_START, envelope.messages.bytes, envelope.messages.size);
    order_t order = envelope.seq != 0 ? place_numbered(client, envelope.seq, crc)
                                      : place_unnumbered(client, crc, dial->sources[source].connected);
    if (order == ORDER_WRONG) {
        return refusal(409, "this client has used that seq; send a higher one, or take another name");
    }
    client->heard_at = dial->now;
    dial_note_alive(dial, source);
    command_release(exchange, client);
    if (order == ORDER_NEW) {
        deliver(exchange, client, body, envelope.messages);
    }
    dial->sources[source].takes_sound = client->link != 0 && envelope.sound != 0;
    call.lease = client->lease;
    call.numbered = envelope.seq != 0;
    call.seq = call.numbered ? envelope.seq : client->recent[0].seq;
    call.began = dial->now;
    call.wait_ms = envelope.wait_ms < LIMIT_EXCHANGE_WAIT_MS ? envelope.wait_ms : LIMIT_EXCHANGE_WAIT_MS;
    return call;
}

// Returns the index of a call's client, or DIAL_NONE if it was refused or has since lost its place.
static int caller_of(const exchange_t *exchange, const exchange_call_t *call) {
    for (int i = 0; i < LIMIT_EXCHANGE_CLIENTS && call->status == EXCHANGE_OK; i++) {
        if (exchange->clients[i].lease == call->lease) {
            return i;
        }
    }
    return DIAL_NONE;
}

// Only a client's newest request can take new commands, and only until it has been replied to.
static bool takes_commands(const exchange_client_t *client, const exchange_call_t *call) {
    return client->recent[0].seq == call->seq && !client->recent[0].replied;
}

uint32_t exchange_timeout(const exchange_t *exchange, const exchange_call_t *call) {
    int caller = caller_of(exchange, call);
    uint32_t waited = app_now(exchange->app) - call->began;
    bool waits = caller != DIAL_NONE && takes_commands(&exchange->clients[caller], call) &&
                 !command_waits(exchange, &exchange->clients[caller]) && waited < call->wait_ms;
    return waits ? call->wait_ms - waited : 0;
}

size_t exchange_reply(exchange_t *exchange, exchange_call_t *call, sink_t sink) {
    int caller = caller_of(exchange, call);
    if (caller == DIAL_NONE && call->status == EXCHANGE_OK) {
        *call = unauthorized();
    }
    json_writer_t json = {.sink = sink};
    json_begin_object(&json, NULL);
    json_put_bool(&json, "ok", caller != DIAL_NONE);
    if (caller == DIAL_NONE) {
        json_put_string(&json, "error", call->error);
    } else {
        exchange_client_t *client = &exchange->clients[caller];
        if (takes_commands(client, call)) {
            command_assign(exchange, client);
        }
        json_begin_array(&json, "commands");
        command_write(&json, exchange, client, call->seq);
        json_end_array(&json);
    }
    json_end_object(&json);
    return json.size;
}

void exchange_unread(exchange_t *exchange, const exchange_call_t *call) {
    int caller = caller_of(exchange, call);
    if (caller != DIAL_NONE && !call->numbered && exchange->clients[caller].recent[0].seq == call->seq) {
        command_take_back(exchange, &exchange->clients[caller]);
    }
}
