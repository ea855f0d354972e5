// The exchange as sources of the dial, one for each client.
#include <string.h>

#include "internal.h"

static void on_client_effect(void *context, app_t *app, const effect_t *effect) {
    exchange_t *exchange = context;
    exchange_client_t *client = &exchange->clients[effect->source - DIAL_SOURCE_WIFI];
    if (effect->kind == EFFECT_VOICE_BEGIN) {
        recording_begin(exchange, client);
    }
    if (effect->kind == EFFECT_PROMPT) {
        if (!command_add_prompt(exchange, client, effect)) {
            app_toast(app, "The last prompt is still on its way. Send this one again");
        }
    } else if (client->link != 0 || effect->kind == EFFECT_STOP) {
        command_add(client, effect, NULL);
    }
    if (client->link == 0) {
        held_apply_effect(exchange, effect);
    }
}

static bool on_usb_message(void *context, app_t *app, const message_t *message) {
    (void)app;
    if (span_is(message->t, "welcome")) {
        hub_welcomed(context, DIAL_SOURCE_USB, message->owner);
    }
    return span_is(message->t, "wifi") && network_choose(context, message);
}

static void watch_room(exchange_t *exchange) {
    const dial_t *dial = &exchange->app->dial;
    for (exchange_client_t *client = exchange->clients; client < exchange->clients + LIMIT_EXCHANGE_CLIENTS; client++) {
        uint8_t source = client_source(exchange, client);
        if (client->link != 0 && dial->sources[source].connected && client->reserved != dial_reserved(dial, source)) {
            client->reserved = (uint8_t)dial_reserved(dial, source);
            client->owes_hello = true;
        }
    }
}

static uint32_t poll_clients(void *context, app_t *app) {
    (void)app;
    uint32_t next = client_expire(context);
    held_sync(context);
    recording_poll(context);
    watch_room(context);
    network_report(context);
    return next;
}

void exchange_attach(exchange_t *exchange, app_t *app, const exchange_port_t *port) {
    exchange_port_t copy = *port; // which may be the exchange's own
    memset(exchange, 0, sizeof *exchange);
    exchange->app = app;
    exchange->port = copy;
    app_attach(app, DIAL_SOURCE_WIFI,
               &(app_source_t){exchange, on_client_effect, on_usb_message, poll_clients, recording_add});
    for (uint8_t source = DIAL_SOURCE_WIFI + 1; dial_is_wifi(source); source++) {
        app_attach(app, source,
                   &(app_source_t){.context = exchange, .on_effect = on_client_effect, .on_audio = recording_add});
    }
}
