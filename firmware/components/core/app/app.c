// The entry points that a port calls.
#include <stdlib.h>
#include <string.h>

#include "internal.h"

static void advance(app_t *app, uint32_t now) {
    dial_advance(&app->dial, now);
    effects_run(app);
}

void app_init(app_t *app, const app_port_t *port, uint32_t now) {
    app_port_t copy = *port; // which may be the app's own
    memset(app, 0, sizeof *app);
    app->port = copy;
    app->decoder = (frame_decoder_t){.held = app->frame, .capacity = sizeof app->frame};
    dial_init(&app->dial, now);
    app->dial.device.form = copy.form;
    utf8_copy(app->dial.device.version, sizeof app->dial.device.version, span_of(copy.version));
    storage_load(app);
}

void app_receive(app_t *app, const uint8_t *bytes, size_t size, uint32_t now) {
    advance(app, now);
    if (size > 0) {
        app->received_at = now;
        if (app->decoder.held_size == 0) {
            app->flowed_at = now;
        }
    }
    frame_decode(&app->decoder, bytes, size, link_on_frame, app);
}

void app_touch(app_t *app, int x, int y, bool down, uint32_t now) {
    advance(app, now);
    app->report = (app_report_t){0};
    panel_touch(app, x, y, down, false);
    effects_run(app);
}

void app_button(app_t *app, app_button_t button, bool down, uint32_t now) {
    advance(app, now);
    app->report = (app_report_t){0};
    panel_push(app, button == APP_BUTTON_B, down, false);
    effects_run(app);
}

void app_key(app_t *app, board_key_t key, uint32_t now) {
    advance(app, now);
    app->report = (app_report_t){0};
    keys_change(app, key, false);
    effects_run(app);
}

void app_release(app_t *app) {
    app->held = (app_held_t){0};
    dial_release(&app->dial);
}

void app_audio(app_t *app, const int16_t *samples, size_t count) {
    dial_voice_t *voice = &app->dial.voice;
    bool recording = voice->phase == DIAL_VOICE_RECORDING;
    if (!recording && !dial_is_testing(&app->dial, SELFTEST_MICROPHONE)) {
        return;
    }
    const app_source_t *hub = &app->sources[app->dial.voice_hub];
    if (recording && hub->on_audio != NULL && !hub->on_audio(hub->context, samples, count)) {
        dial_lose_recording(&app->dial);
        effects_run(app);
    }
    // Every supported processor is little-endian, as the link is.
    const size_t per_frame = LIMIT_PCM_FRAME_BYTES / sizeof *samples;
    for (size_t at = 0; recording && hub->on_audio == NULL && at < count; at += per_frame) {
        send_frame(app, FRAME_PCM, samples + at, (count - at < per_frame ? count - at : per_frame) * sizeof *samples);
    }
    // The level jumps to each peak and sinks from there. Speech at a desk peaks near a quarter of full scale.
    int level = voice->level * 3 / 4;
    for (size_t i = 0; i < count; i++) {
        int loudness = abs(samples[i]) / 32;
        level = loudness > level ? loudness : level;
    }
    voice->level = (uint8_t)(level < UINT8_MAX ? level : UINT8_MAX);
}

void app_battery(app_t *app, int percent, bool charging, bool plugged) {
    dial_battery(&app->dial, percent, charging, plugged);
    effects_run(app);
}

static uint32_t sooner(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static uint32_t poll_sources(app_t *app) {
    uint32_t next = UINT32_MAX;
    for (const app_source_t *source = app->sources; source < app->sources + DIAL_SOURCES; source++) {
        if (source->poll != NULL) {
            next = sooner(next, source->poll(source->context, app));
            effects_run(app);
        }
    }
    return next;
}

uint32_t app_tick(app_t *app, uint32_t now) {
    advance(app, now);
    uint32_t next = link_poll(app);
    next = sooner(next, keys_poll(app));
    next = sooner(next, selftest_poll(app));
    effects_run(app);
    next = sooner(next, poll_sources(app));
    panel_refresh(app);
    // A slider is saved once, when the finger lifts.
    if (!app->dial.input.finger.down) {
        storage_save_settings(app);
        storage_save_touch_map(app);
    }
    next = sooner(next, dial_next_timer(&app->dial));
    return app->dial.awake ? sooner(next, app->scene.next_frame_ms) : next;
}

void app_tick_took(app_t *app, uint32_t ms) {
    dial_drawing_took(&app->dial, ms);
}
