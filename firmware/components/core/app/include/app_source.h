// Sources of sessions other than the USB link. Each joins the app through this table, on the app's own thread.
#pragma once

#include "dial.h"
#include "json_writer.h"

typedef struct app app_t;

// A callback may pass messages to dial_receive under its own source. The app carries out the effects afterwards.
typedef struct {
    void *context;

    // Carries out an effect that is addressed to this source.
    void (*on_effect)(void *context, app_t *app, const effect_t *effect);

    // Sees each message from the USB link, after the dial has. Returns true if it had a use for it. It may be NULL.
    bool (*on_message)(void *context, app_t *app, const message_t *message);

    // Runs at every app_tick, before the scene is built. Returns the milliseconds within which to call again.
    uint32_t (*poll)(void *context, app_t *app);

    // Takes samples of a recording that is for this source, or returns false if it has no room. It may be NULL.
    bool (*on_audio)(void *context, const int16_t *samples, size_t count);
} app_source_t;

// Keeps a copy of the table until the next app_init.
void app_attach(app_t *app, uint8_t source, const app_source_t *table);

// What a source or a guest may know and do, besides sending messages.

uint32_t app_now(const app_t *app);
dial_form_t app_form(const app_t *app);
void app_wake(app_t *app);
void app_toast(app_t *app, const char *text);

// Holds a tone, or none at 0 Hz, and perhaps beeps. Mute and a recording silence both.
void app_sound(app_t *app, uint16_t hz, bool beep);

// Returns the text of an EFFECT_PROMPT, which lasts only as long as the callback that was given it.
span_t app_prompt(const app_t *app, const effect_t *effect);

// Writes a message's fields after its t. It runs twice, to measure and to send, so it must change nothing.
typedef void (*compose_t)(json_writer_t *json, const app_t *app, const void *subject);

// Sends a message over the USB link.
void send_message(app_t *app, const char *t, compose_t compose, const void *subject);

// These write the fields of what a hub is sent on any link. The subject of the first two is its source, a uint8_t.
void compose_hello(json_writer_t *json, const app_t *app, const void *subject);
void compose_pong(json_writer_t *json, const app_t *app, const void *subject);
void compose_effect(json_writer_t *json, const app_t *app, const void *subject);
const char *effect_name(effect_kind_t kind);

// These act on any source's session, by its index, once the person has agreed. Only a poll callback may call them.
void app_stop_turn(app_t *app, int index);
void app_send_prompt(app_t *app, int index, span_t text);

// Passes a message to the dial and carries out its effects at once. An on_effect callback must not call it.
dial_receipt_t app_deliver(app_t *app, uint8_t source, const message_t *message);
