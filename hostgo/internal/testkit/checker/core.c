#include "core.h"

#include <string.h>

#include "app/internal.h"

static void outline_sessions(const dial_t *dial, core_outline_t *outline) {
    outline->count = (uint8_t)dial->count;
    if (dial->count > CORE_SESSIONS) {
        return;
    }
    for (int i = 0; i < dial->count; i++) {
        const dial_session_t *session = &dial->sessions[i];
        outline->sessions[i].id = (uint8_t)session->id[0];
        outline->sessions[i].caps = session->caps;
        outline->sessions[i].working = session->working;
        outline->sessions[i].asking = dial_is_asking(session);
        outline->sessions[i].targeted = session == dial_voice_target(dial);
        outline->sessions[i].focused = i == dial->focus;
        outline->sessions[i].question_row = session->row == DIAL_ROW_QUESTION;
    }
    uint8_t rows[LIMIT_SESSIONS];
    for (int place = dial_rows(dial, rows); place > 0; place--) {
        outline->sessions[rows[place - 1]].row = (uint8_t)place;
    }
}

static void outline_messages(const effects_t *effects, core_outline_t *outline) {
    for (const effect_t *effect = effects->messages; effect < effects->messages + effects->count; effect++) {
        if (effect->kind > EFFECT_VOICE_ABORT) {
            continue; // The rules do not speak of a card's traffic.
        }
        if (outline->sent_count < CORE_SESSIONS) {
            outline->sent[outline->sent_count].kind = (uint8_t)effect->kind;
            outline->sent[outline->sent_count].id = (uint8_t)effect->id[0];
        }
        outline->sent_count++;
    }
}

void core_reset(app_t *app) {
    dial_device_t device = app->dial.device;
    dial_init(&app->dial, app->dial.now);
    app->dial.device = device;
    app->diag_requests = 0;
}

core_outline_t core_perform(app_t *app, const core_action_t *action) {
    dial_t *dial = &app->dial;
    message_t message = {.act = span_of(action->type),
                         .id = span_of(action->id),
                         .stop = action->stop,
                         .prompt = action->prompt,
                         .quiet = action->quiet};
    diag_act(app, &message);
    core_outline_t outline = {.screen = (uint8_t)dial->screen,
                              .voice = (uint8_t)dial->voice.phase,
                              .connected = dial_is_connected(dial),
                              .awake = dial->awake,
                              .routed = dial->voice.phase != DIAL_VOICE_OFF && dial_voice_target(dial) == NULL,
                              .sound = dial->effects.sound != SOUND_NONE,
                              .toast = dial->effects.toasted};
    outline_sessions(dial, &outline);
    outline_messages(&dial->effects, &outline);
    memset(&dial->effects, 0, sizeof dial->effects);
    return outline;
}

void core_try(app_t *app, const core_action_t *actions, size_t count, core_outline_t *outlines) {
    const dial_t marked = app->dial;
    uint32_t requests = app->diag_requests;
    for (size_t i = 0; i < count; i++) {
        outlines[i] = core_perform(app, &actions[i]);
        app->dial = marked;
        app->diag_requests = requests;
    }
}

const char *core_screen_name(uint8_t screen) {
    return panel_screen_name((dial_screen_t)screen);
}

const char *core_message_name(uint8_t kind) {
    return effect_name((effect_kind_t)kind);
}
