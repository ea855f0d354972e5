// Who is let in, and for how long each keeps its place. A client is a token together with a name.
#include <string.h>

#include "internal.h"

uint8_t client_source(const exchange_t *exchange, const exchange_client_t *client) {
    return (uint8_t)(DIAL_SOURCE_WIFI + (client - exchange->clients));
}

static bool same_token(const char *a, const char *b) {
    volatile uint8_t difference = 0; // so that the compiler cannot stop at the first one
    for (size_t i = 0; i < LIMIT_TOKEN_BYTES; i++) {
        difference = (uint8_t)(difference | (a[i] ^ b[i]));
    }
    return difference == 0;
}

bool client_is_paired(const exchange_t *exchange, span_t token) {
    int matches = 0;
    for (size_t i = 0; i < LIMIT_PAIRINGS && token.size == LIMIT_TOKEN_BYTES; i++) {
        const app_pairing_t *pairing = &exchange->app->pairings[i];
        matches += same_token(pairing->token, token.bytes) & (pairing->client[0] != '\0');
    }
    return matches > 0;
}

// Empties a place, but leaves its sessions on the dial.
static void vacate(exchange_t *exchange, exchange_client_t *client) {
    for (size_t i = exchange->request_count; i-- > 0;) {
        if (exchange->requests[i].source == client_source(exchange, client)) {
            held_remove(exchange, i);
        }
    }
    memset(client, 0, sizeof *client);
}

static void dismiss(exchange_t *exchange, exchange_client_t *client) {
    uint8_t source = client_source(exchange, client);
    vacate(exchange, client);
    dial_lose_source(&exchange->app->dial, source);
    exchange->owners[source][0] = '\0';
}

static uint32_t silence_of(const exchange_t *exchange, const exchange_client_t *client) {
    return app_now(exchange->app) - client->heard_at;
}

// A client with no sessions, no pending request and no queued commands can give up its slot.
static bool has_finished(const exchange_t *exchange, const exchange_client_t *client) {
    return client->recent[0].replied && !command_waits(exchange, client) &&
           dial_count(&exchange->app->dial, client_source(exchange, client)) == 0 &&
           (client->link == 0 || !exchange->app->dial.sources[client_source(exchange, client)].connected);
}

static exchange_client_t *spare_place(exchange_t *exchange) {
    exchange_client_t *spare = NULL;
    for (exchange_client_t *client = exchange->clients; client < exchange->clients + LIMIT_EXCHANGE_CLIENTS; client++) {
        if (client->lease == 0) {
            return client;
        }
        if (has_finished(exchange, client) &&
            (spare == NULL || silence_of(exchange, client) > silence_of(exchange, spare))) {
            spare = client;
        }
    }
    return spare;
}

static exchange_client_t *known_client(exchange_t *exchange, span_t token, const char *name, bool is_hub) {
    for (exchange_client_t *client = exchange->clients; client < exchange->clients + LIMIT_EXCHANGE_CLIENTS; client++) {
        if (client->lease != 0 && (client->link != 0) == is_hub && strcmp(client->name, name) == 0 &&
            same_token(client->token, token.bytes)) {
            return client;
        }
    }
    return NULL;
}

exchange_client_t *client_admit(exchange_t *exchange, span_t token, const char *name, uint32_t link) {
    exchange_client_t *client = known_client(exchange, token, name, link != 0);
    if (client != NULL && client->link == link) {
        return client;
    }
    if (client != NULL) {
        vacate(exchange, client); // A hub has started again. Its roster will say which sessions stay.
    } else if ((client = spare_place(exchange)) != NULL) {
        dismiss(exchange, client);
    } else {
        return NULL;
    }
    client->lease = ++exchange->serial;
    client->link = link;
    utf8_copy(client->name, sizeof client->name, span_of(name));
    memcpy(client->token, token.bytes, LIMIT_TOKEN_BYTES);
    return client;
}

uint32_t client_expire(exchange_t *exchange) {
    uint32_t next = UINT32_MAX;
    for (exchange_client_t *client = exchange->clients; client < exchange->clients + LIMIT_EXCHANGE_CLIENTS; client++) {
        if (client->lease == 0) {
            continue;
        }
        uint32_t silence = silence_of(exchange, client);
        if (silence >= LIMIT_HUB_SILENCE_MS || !client_is_paired(exchange, span_of(client->token))) {
            dismiss(exchange, client);
        } else if (LIMIT_HUB_SILENCE_MS - silence < next) {
            next = LIMIT_HUB_SILENCE_MS - silence;
        }
    }
    return next;
}
