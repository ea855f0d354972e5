// A client that is a hub. It speaks the device link's messages, and keeps its own requests.
#include <string.h>

#include "internal.h"

void hub_welcomed(exchange_t *exchange, uint8_t source, span_t owner) {
    char *own = exchange->owners[source];
    utf8_copy(own, sizeof exchange->owners[source], owner);
    for (uint8_t other = 0; other < DIAL_SOURCES && strlen(own) == LIMIT_OWNER_BYTES; other++) {
        if (other != source && strcmp(exchange->owners[other], own) == 0) {
            dial_move_source(&exchange->app->dial, other, source);
            exchange->owners[other][0] = '\0';
        }
    }
}

void hub_receive(exchange_t *exchange, exchange_client_t *client, char *text, size_t size) {
    app_t *app = exchange->app;
    uint8_t source = client_source(exchange, client);
    message_t message;
    if (!message_read(&message, text, size)) {
        app->refused++;
        return;
    }
    if (app_deliver(app, source, &message) == DIAL_ACCEPTED && span_is(message.t, "welcome")) {
        hub_welcomed(exchange, source, message.owner);
        client->owes_hello = true;
    }
    if (!app->dial.sources[source].connected) {
        client->owes_hello = true;
    } else if (span_is(message.t, "ping")) {
        client->owes_pong = true;
    }
}
