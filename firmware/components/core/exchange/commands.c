// The commands queued for a client. Each command belongs to exactly one reply, and is kept while that may be asked for
// again, so a reply that is lost neither loses nor repeats it.
#include "internal.h"

// These many places are kept for answers, stops and recordings. The dial asks again for what else it needs of a hub.
#define URGENT_PLACES 4

void command_add(exchange_client_t *client, const effect_t *effect, const char *error) {
    bool urgent = error == NULL &&
                  (effect->kind == EFFECT_ANSWER || effect->kind == EFFECT_STOP || effect_is_voice(effect->kind));
    if (client->command_count < EXCHANGE_COMMANDS - (urgent ? 0 : URGENT_PLACES)) {
        client->commands[client->command_count++] = (exchange_command_t){.effect = *effect, .error = error};
    }
}

static bool is_prompt(const exchange_command_t *command) {
    return command->error == NULL && command->effect.kind == EFFECT_PROMPT;
}

bool command_add_prompt(exchange_t *exchange, exchange_client_t *client, const effect_t *effect) {
    for (const exchange_client_t *any = exchange->clients; any < exchange->clients + LIMIT_EXCHANGE_CLIENTS; any++) {
        for (size_t i = 0; i < any->command_count; i++) {
            if (is_prompt(&any->commands[i])) {
                return false;
            }
        }
    }
    uint8_t before = client->command_count;
    utf8_copy(exchange->typed, sizeof exchange->typed, app_prompt(exchange->app, effect));
    command_add(client, effect, NULL);
    return client->command_count > before;
}

static bool is_outcome(const exchange_request_t *request, uint8_t source, uint32_t reply) {
    return request->source == source && request->outcome != EXCHANGE_OPEN && request->reply == reply;
}

bool command_waits(const exchange_t *exchange, const exchange_client_t *client) {
    bool waits = client->owes_hello || client->owes_pong || recording_waits(exchange, client);
    for (size_t i = 0; i < client->command_count; i++) {
        waits = waits || client->commands[i].reply == 0;
    }
    for (size_t i = 0; i < exchange->request_count; i++) {
        waits = waits || is_outcome(&exchange->requests[i], client_source(exchange, client), 0);
    }
    return waits;
}

void command_assign(exchange_t *exchange, exchange_client_t *client) {
    exchange_recent_t *newest = &client->recent[0];
    newest->replied = true;
    newest->eventful = command_waits(exchange, client);
    newest->hello = client->owes_hello;
    newest->pong = client->owes_pong;
    client->owes_hello = client->owes_pong = false;
    recording_assign(exchange, client);
    for (size_t i = 0; i < client->command_count; i++) {
        if (client->commands[i].reply == 0) {
            client->commands[i].reply = newest->seq;
        }
    }
    for (size_t i = 0; i < exchange->request_count; i++) {
        if (is_outcome(&exchange->requests[i], client_source(exchange, client), 0)) {
            exchange->requests[i].reply = newest->seq;
        }
    }
}

// An error stays behind, since the message that caused it will be sent again.
void command_take_back(exchange_t *exchange, exchange_client_t *client) {
    uint32_t lost = client->recent[0].seq;
    for (size_t i = 0; i < client->command_count; i++) {
        if (client->commands[i].reply == lost && client->commands[i].error == NULL) {
            client->commands[i].reply = 0;
        }
    }
    for (size_t i = 0; i < exchange->request_count; i++) {
        if (is_outcome(&exchange->requests[i], client_source(exchange, client), lost)) {
            exchange->requests[i].reply = 0;
            exchange->requests[i].resent = true;
        }
    }
}

static bool is_past(const exchange_client_t *client, uint32_t reply) {
    return reply != 0 && reply != client->recent[0].seq && reply != client->recent[1].seq;
}

void command_release(exchange_t *exchange, exchange_client_t *client) {
    recording_release(exchange, client);
    uint8_t kept = 0;
    for (size_t i = 0; i < client->command_count; i++) {
        if (!is_past(client, client->commands[i].reply)) {
            client->commands[kept++] = client->commands[i];
        }
    }
    client->command_count = kept;
    for (size_t i = exchange->request_count; i-- > 0;) {
        const exchange_request_t *request = &exchange->requests[i];
        if (request->source == client_source(exchange, client) && is_past(client, request->reply)) {
            held_remove(exchange, i);
        }
    }
}

static void compose_error(json_writer_t *json, const app_t *app, const void *subject) {
    const exchange_command_t *command = subject;
    (void)app;
    json_put_string(json, "message", command->error);
    if (command->effect.id[0] != '\0') {
        json_put_string(json, "id", command->effect.id);
    }
    if (command->effect.request_id[0] != '\0') {
        json_put_string(json, "requestId", command->effect.request_id);
    }
}

static void write_prompt(json_writer_t *json, const char *id, const char *text) {
    json_begin_object(json, NULL);
    json_put_string(json, "t", effect_name(EFFECT_PROMPT));
    json_put_string(json, "id", id);
    json_put_string(json, "text", text);
    json_end_object(json);
}

static void write_one(json_writer_t *json, const app_t *app, const char *t, compose_t compose, const void *subject) {
    json_begin_object(json, NULL);
    json_put_string(json, "t", t);
    compose(json, app, subject);
    json_end_object(json);
}

void command_write(json_writer_t *json, const exchange_t *exchange, const exchange_client_t *client, uint32_t seq) {
    const app_t *app = exchange->app;
    uint8_t source = client_source(exchange, client);
    const exchange_recent_t *recent = &client->recent[seq != client->recent[0].seq];
    if (recent->seq == seq && recent->hello) {
        write_one(json, app, "hello", compose_hello, &source);
    }
    for (size_t i = 0; i < exchange->request_count; i++) {
        if (is_outcome(&exchange->requests[i], source, seq)) {
            held_write_outcome(json, exchange, &exchange->requests[i]);
        }
    }
    bool ended = false; // Sound comes after its recording's beginning, and before its end.
    for (const exchange_command_t *c = client->commands; c < client->commands + client->command_count; c++) {
        if (c->reply == seq && c->effect.kind == EFFECT_VOICE_END && !ended) {
            recording_write(json, exchange, client, seq);
            ended = true;
        }
        if (c->reply == seq && c->error != NULL) {
            write_one(json, app, "error", compose_error, c);
        } else if (c->reply == seq && is_prompt(c)) {
            write_prompt(json, c->effect.id, exchange->typed);
        } else if (c->reply == seq) {
            write_one(json, app, effect_name(c->effect.kind), compose_effect, &c->effect);
        }
    }
    if (!ended) {
        recording_write(json, exchange, client, seq);
    }
    // The digest is the current one, so it follows the answers that changed it.
    if (recent->seq == seq && recent->pong) {
        write_one(json, app, "pong", compose_pong, &source);
    }
}
