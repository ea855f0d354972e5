// What the app offers its sources and its guest.
#include "internal.h"

void app_attach(app_t *app, uint8_t source, const app_source_t *table) {
    app->sources[source] = *table;
}

void app_stop_turn(app_t *app, int index) {
    effects_run(app);
    dial_stop_turn(&app->dial, index);
}

void app_send_prompt(app_t *app, int index, span_t text) {
    effects_run(app);
    app->prompt = text;
    dial_send_prompt(&app->dial, index);
    effects_run(app);
    app->prompt = (span_t){0};
}

uint32_t app_now(const app_t *app) {
    return app->dial.now;
}

dial_form_t app_form(const app_t *app) {
    return app->dial.device.form;
}

void app_wake(app_t *app) {
    dial_wake(&app->dial);
}

void app_toast(app_t *app, const char *text) {
    dial_toast(&app->dial, span_of(text));
}

void app_sound(app_t *app, uint16_t hz, bool beep) {
    app->tone = hz;
    if (beep && app->dial.effects.sound == SOUND_NONE) {
        app->dial.effects.sound = SOUND_DONE;
    }
}

span_t app_prompt(const app_t *app, const effect_t *effect) {
    const dial_t *dial = &app->dial;
    if (app->prompt.size > 0) {
        return app->prompt;
    }
    return effect->argument > 0 ? dial_reply(dial, effect->argument - 1) : (span_t){dial->draft.text, dial->draft.sent};
}
