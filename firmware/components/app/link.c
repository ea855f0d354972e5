// The USB link: greetings, pings, and sorting what arrives.
#include <string.h>

#include "parts.h"

bool app_is_linked(const app_t *app) {
    return app->dial.sources[DIAL_SOURCE_USB].connected;
}

static void put_reserved(json_writer_t *json, const app_t *app) {
    if (app->dial.sources[DIAL_SOURCE_RESIDENT].connected) {
        json_put_number(json, "reserved", 1);
    }
}

static void compose_hello(json_writer_t *json, const app_t *app, const void *subject) {
    (void)subject;
    char key[LIMIT_PAIRINGS * (LIMIT_CLIENT_BYTES + 1)];
    size_t size = 0;
    for (size_t i = 0; i < LIMIT_PAIRINGS; i++) {
        span_t client = span_of(app->pairings[i].client);
        if (client.size > 0 && size > 0) {
            key[size++] = ',';
        }
        memcpy(key + size, client.bytes, client.size);
        size += client.size;
    }
    key[size] = '\0';

    json_put_string(json, "fw", app->port.version);
    json_put_string(json, "product", "agent-dial");
    json_put_number(json, "proto", LIMIT_PROTO);
    json_put_string(json, "hw", app->port.hardware);
    json_put_string(json, "mac", app->port.mac);
    json_put_bool(json, "wifi", false);
    json_put_string(json, "ip", "");
    json_put_bool(json, "paired", size > 0);
    json_put_string(json, "key", key);
    json_put_bool(json, "linked", app_is_linked(app));
    json_put_number(json, "window", app->port.window);
    put_reserved(json, app);
}

static void compose_pong(json_writer_t *json, const app_t *app, const void *subject) {
    (void)subject;
    json_put_number(json, "digest", dial_digest(&app->dial, DIAL_SOURCE_USB));
    put_reserved(json, app);
}

static void compose_synced(json_writer_t *json, const app_t *app, const void *subject) {
    (void)app;
    json_put_number(json, "n", ((const message_t *)subject)->n);
}

static void greet(app_t *app) {
    app->greeted = true;
    app->greeted_at = app->dial.now;
    send_message(app, "hello", compose_hello, NULL);
}

static dial_receipt_t share_message(app_t *app, const message_t *message) {
    dial_receipt_t receipt = dial_receive(&app->dial, DIAL_SOURCE_USB, message);
    for (const app_source_t *source = app->sources; source < app->sources + DIAL_SOURCES; source++) {
        if (receipt != DIAL_REFUSED && source->overhear != NULL && source->overhear(source->context, app, message)) {
            receipt = DIAL_TAKEN;
        }
    }
    return receipt;
}

static dial_receipt_t sort_message(app_t *app, const message_t *message) {
    span_t t = message->t;
    if (t.size > strlen("diag.") && span_is((span_t){t.bytes, strlen("diag.")}, "diag.")) {
        return diag_receive(app, message);
    }
    app->report = (app_report_t){0};
    dial_hear(&app->dial, DIAL_SOURCE_USB);
    if (span_is(t, "ping")) {
        if (app_is_linked(app)) {
            send_message(app, "pong", compose_pong, NULL);
        } else {
            greet(app);
        }
    } else if (span_is(t, "sync")) {
        send_message(app, "synced", compose_synced, message);
    } else if (span_is(t, "pair")) {
        if (!storage_pair(app, message)) {
            return DIAL_REFUSED;
        }
        greet(app);
    } else if (span_is(t, "forget")) {
        storage_forget(app, message->client);
        greet(app);
    } else {
        dial_receipt_t receipt = share_message(app, message);
        if (receipt == DIAL_TAKEN && span_is(t, "welcome")) {
            greet(app);
            storage_report_touch_map(app);
            if (app->port.welcomed != NULL) {
                app->port.welcomed(app->port.context);
            }
        }
        return receipt;
    }
    return DIAL_TAKEN;
}

void link_on_frame(void *context, uint8_t type, uint8_t *payload, size_t size) {
    app_t *app = context;
    dial_receipt_t receipt = DIAL_UNKNOWN;
    if (type == FRAME_JSON) {
        receipt = message_read(&app->message, (char *)payload, size) ? sort_message(app, &app->message) : DIAL_REFUSED;
        memset(&app->message, 0, sizeof app->message);
    }
    app->unknown += receipt == DIAL_UNKNOWN;
    app->refused += receipt == DIAL_REFUSED;
    perform_effects(app);
}

uint32_t link_poll(app_t *app) {
    // Only a tick judges the link quiet. Bytes that are handed over late may have waited while the dial was drawing.
    if (app->dial.now - app->received_at >= LIMIT_FRAME_QUIET_MS) {
        frame_abandon(&app->decoder, link_on_frame, app);
    }
    uint32_t now = app->dial.now;
    uint32_t interval = app_is_linked(app) ? LIMIT_GREET_LINKED_MS : LIMIT_GREET_MS;
    if (!app->greeted || now - app->greeted_at >= interval) {
        greet(app);
    }
    uint32_t until_greeting = interval - (now - app->greeted_at);
    uint32_t until_stale = app->decoder.held_size > 0 ? LIMIT_FRAME_QUIET_MS - (now - app->received_at) : UINT32_MAX;
    return until_stale < until_greeting ? until_stale : until_greeting;
}
