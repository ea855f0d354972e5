// The USB link: greetings, pings, and sorting what arrives.
#include <string.h>

#include "crc.h"
#include "internal.h"

bool app_is_linked(const app_t *app) {
    return app->dial.sources[DIAL_SOURCE_USB].connected;
}

static const uint8_t usb_source = DIAL_SOURCE_USB;

static void put_reserved(json_writer_t *json, const app_t *app, uint8_t source) {
    int reserved = dial_reserved(&app->dial, source);
    if (reserved > 0) {
        json_put_number(json, "reserved", reserved);
    }
}

void compose_hello(json_writer_t *json, const app_t *app, const void *subject) {
    uint8_t source = *(const uint8_t *)subject;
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
    json_put_bool(json, "wifi", app->ip[0] != '\0');
    json_put_string(json, "ip", app->ip);
    json_put_bool(json, "paired", size > 0);
    json_put_string(json, "key", key);
    json_put_bool(json, "linked", app->dial.sources[source].connected);
    json_put_number(json, "window", source == DIAL_SOURCE_USB ? app->port.window : 0);
    put_reserved(json, app, source);
}

// Writes what the digest leaves out: the done rows, and what the person did that the hub has yet to confirm.
static void put_unconfirmed(json_writer_t *json, const dial_t *dial, uint8_t source) {
    const dial_session_t *end = dial->sessions + dial->count;
    uint32_t done = 0;
    json_begin_array(json, "seen");
    for (const dial_session_t *session = dial->sessions; session < end; session++) {
        if (session->source == source && session->row == DIAL_ROW_DONE) {
            done += crc32_update(CRC32_START, session->id, strlen(session->id));
        } else if (session->source == source && session->seen) {
            json_put_string(json, NULL, session->id);
        }
    }
    json_end_array(json);
    json_put_number(json, "done", done);

    json_begin_array(json, "stops");
    for (const dial_session_t *session = dial->sessions; session < end; session++) {
        if (session->source == source && session->stopping) {
            json_begin_object(json, NULL);
            json_put_string(json, "id", session->id);
            json_put_number(json, "age", dial->now - session->stopped_at);
            json_end_object(json);
        }
    }
    json_end_array(json);
}

void compose_pong(json_writer_t *json, const app_t *app, const void *subject) {
    uint8_t source = *(const uint8_t *)subject;
    json_put_number(json, "digest", dial_digest(&app->dial, source));
    json_put_number(json, "revs", dial_revs(&app->dial, source));
    put_unconfirmed(json, &app->dial, source);
    put_reserved(json, app, source);
}

static void compose_synced(json_writer_t *json, const app_t *app, const void *subject) {
    (void)app;
    json_put_number(json, "n", ((const message_t *)subject)->n);
}

static void greet(app_t *app) {
    app->greeted = true;
    app->greetings++;
    app->reserved = (uint8_t)dial_reserved(&app->dial, DIAL_SOURCE_USB);
    app->greeted_at = app->dial.now;
    send_message(app, "hello", compose_hello, &usb_source);
}

static dial_receipt_t share_message(app_t *app, const message_t *message) {
    dial_receipt_t receipt = dial_receive(&app->dial, DIAL_SOURCE_USB, message);
    for (const app_source_t *source = app->sources; source < app->sources + DIAL_SOURCES; source++) {
        if (receipt != DIAL_REFUSED && source->on_message != NULL &&
            source->on_message(source->context, app, message)) {
            receipt = DIAL_ACCEPTED;
        }
    }
    return receipt;
}

static dial_receipt_t dispatch_message(app_t *app, const message_t *message) {
    span_t t = message->t;
    if (t.size > strlen("diag.") && span_is((span_t){t.bytes, strlen("diag.")}, "diag.")) {
        return diag_receive(app, message);
    }
    app->report = (app_report_t){0};
    dial_note_alive(&app->dial, DIAL_SOURCE_USB);
    if (span_is(t, "ping")) {
        if (app_is_linked(app)) {
            send_message(app, "pong", compose_pong, &usb_source);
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
        if (receipt == DIAL_ACCEPTED && span_is(t, "welcome")) {
            greet(app);
            storage_report_touch_map(app);
            selftest_report(app);
            if (app->port.welcomed != NULL) {
                app->port.welcomed(app->port.context);
            }
        }
        return receipt;
    }
    return DIAL_ACCEPTED;
}

void link_on_frame(void *context, uint8_t type, uint8_t *payload, size_t size) {
    app_t *app = context;
    dial_receipt_t receipt = DIAL_UNKNOWN;
    if (type == FRAME_JSON) {
        receipt =
            message_read(&app->message, (char *)payload, size) ? dispatch_message(app, &app->message) : DIAL_REFUSED;
        memset(&app->message, 0, sizeof app->message);
    }
    app->unknown += receipt == DIAL_UNKNOWN;
    app->refused += receipt == DIAL_REFUSED;
    effects_run(app);
}

// Only a tick checks for a quiet link, since bytes may have queued up while the dial was drawing.
static void abandon_stale_frame(app_t *app) {
    uint32_t now = app->dial.now;
    if (app->decoder.frames != app->frames_judged) {
        app->frames_judged = app->decoder.frames;
        app->flowed_at = now;
    }
    // A corrupt length swallows the frames after it, so a partial frame also times out while bytes keep arriving.
    if (now - app->received_at >= LIMIT_FRAME_QUIET_MS || now - app->flowed_at >= LIMIT_FRAME_STUCK_MS) {
        frame_abandon(&app->decoder, link_on_frame, app);
    }
}

uint32_t link_poll(app_t *app) {
    abandon_stale_frame(app);
    uint32_t now = app->dial.now;
    uint32_t interval = app_is_linked(app) ? LIMIT_GREET_LINKED_MS : LIMIT_GREET_MS;
    bool room_changed = app_is_linked(app) && app->reserved != dial_reserved(&app->dial, DIAL_SOURCE_USB);
    if (!app->greeted || room_changed || now - app->greeted_at >= interval) {
        greet(app);
    }
    uint32_t until_greeting = interval - (now - app->greeted_at);
    uint32_t until_stale = app->decoder.held_size > 0 ? LIMIT_FRAME_QUIET_MS - (now - app->received_at) : UINT32_MAX;
    return until_stale < until_greeting ? until_stale : until_greeting;
}
