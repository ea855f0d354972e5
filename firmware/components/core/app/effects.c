// Effects become messages, sound and the microphone.
#include <stdio.h>

#include "internal.h"

static const char *const effect_names[] = {
    [EFFECT_FOCUS] = "focus",           [EFFECT_OPEN_QUESTION] = "agent.open", [EFFECT_OPEN_ROW] = "agent.open",
    [EFFECT_ANSWER] = "answer",         [EFFECT_STOP] = "turn.stop",           [EFFECT_VOICE_BEGIN] = "voice.begin",
    [EFFECT_VOICE_END] = "voice.end",   [EFFECT_VOICE_ABORT] = "voice.abort",  [EFFECT_CARD_GET] = "card.get",
    [EFFECT_CARD_TOUCH] = "card.touch", [EFFECT_TEXT_GET] = "text.get",        [EFFECT_LIST] = "agents.list",
    [EFFECT_PROMPT] = "turn.send",      [EFFECT_VOICE_SEND] = "voice.send",    [EFFECT_SHOW_TERMINAL] = "terminal.show",
};

const char *effect_name(effect_kind_t kind) {
    return effect_names[kind];
}

static void put_words(json_writer_t *json, const char *key, span_t words) {
    sink_t text = json_begin_string(json, key);
    text.write(text.context, words.bytes, words.size);
    json_end_string(json);
}

// If its words have been overwritten, an answer goes with a wrong checksum, and the hub asks for it again.
static void compose_answer(json_writer_t *json, const dial_t *dial, const effect_t *answer) {
    static const char *const decisions[] = {[DECISION_ALLOW] = "allow",
                                            [DECISION_ALWAYS] = "always",
                                            [DECISION_DENY] = "deny",
                                            [DECISION_TERMINAL] = "terminal",
                                            [DECISION_PICK] = "pick"};
    json_put_string(json, "requestId", answer->request_id);
    bool intact = dial_card_words_sum(dial, answer->written) == answer->words_sum;
    uint8_t written = intact ? answer->written : 0;
    json_put_number(json, "crc", intact ? answer->crc : ~answer->crc);
    json_put_string(json, "decision", decisions[answer->decision]);
    if (answer->argument != 0) {
        json_put_bool(json, "stop", true);
    }
    if (answer->decision == DECISION_DENY && written != 0) {
        put_words(json, "text", dial_card_words(dial, 0));
    }
    if (answer->decision != DECISION_PICK) {
        return;
    }
    if (written != 0) {
        json_begin_array(json, "written");
        for (size_t question = 0; question < answer->questions; question++) {
            put_words(json, NULL, written >> question & 1 ? dial_card_words(dial, question) : span_of(""));
        }
        json_end_array(json);
    }
    json_begin_array(json, "picks");
    for (size_t question = 0; question < answer->questions; question++) {
        json_begin_array(json, NULL);
        for (int option = 0; option < LIMIT_OPTIONS; option++) {
            if (answer->picks[question] >> option & 1) {
                json_put_number(json, NULL, option);
            }
        }
        json_end_array(json);
    }
    json_end_array(json);
}

void compose_effect(json_writer_t *json, const app_t *app, const void *subject) {
    const effect_t *effect = subject;
    if (effect->id[0] != '\0') {
        json_put_string(json, "id", effect->id);
    }
    switch (effect->kind) {
    case EFFECT_OPEN_QUESTION:
    case EFFECT_OPEN_ROW:
        json_put_string(json, "reason", effect->kind == EFFECT_OPEN_ROW ? "row" : "question");
        break;
    case EFFECT_ANSWER:
        compose_answer(json, &app->dial, effect);
        break;
    case EFFECT_TEXT_GET:
        json_put_number(json, "n", effect->argument);
        json_put_number(json, "offset", effect->offset);
        break;
    case EFFECT_VOICE_BEGIN:
        if (effect->argument != 0) {
            json_put_string(json, "requestId", effect->request_id);
        }
        json_put_string(json, "lang", dial_language_code(app->dial.settings.language));
        json_put_number(json, "sr", LIMIT_PCM_RATE_HZ);
        json_put_bool(json, "confirm", true);
        if (effect->id[0] == '\0' && app->dial.sources[DIAL_SOURCE_RESIDENT].connected &&
            effect->source == DIAL_SOURCE_USB) {
            json_put_bool(json, "resident", true);
        }
        break;
    case EFFECT_VOICE_ABORT:
        json_put_string(json, "why", effect->argument ? "limit" : "back");
        break;
    case EFFECT_CARD_GET:
        json_put_string(json, "requestId", effect->request_id);
        json_put_number(json, "offset", effect->offset);
        break;
    case EFFECT_CARD_TOUCH:
        json_put_string(json, "requestId", effect->request_id);
        break;
    case EFFECT_PROMPT: {
        sink_t text = json_begin_string(json, "text");
        text.write(text.context, app_prompt(app, effect).bytes, app_prompt(app, effect).size);
        json_end_string(json);
        break;
    }
    default:
        break;
    }
}

static void send_effect(app_t *app, const effect_t *effect) {
    const char *name = effect_name(effect->kind);
    const app_source_t *source = &app->sources[effect->source];
    if (source->on_effect != NULL) {
        source->on_effect(source->context, app, effect);
        return;
    }
    if (effect->kind == EFFECT_CARD_GET && diag_serve_card(app, effect)) {
        return;
    }
    send_message(app, name, compose_effect, effect);
    if (effect->kind <= EFFECT_VOICE_ABORT) {
        const char *gap = effect->id[0] != '\0' ? " " : "";
        (void)snprintf(app->report.emit, sizeof app->report.emit, "%s%s%s", name, gap, effect->id);
        send_evidence(app, "EVENT", name);
    }
}

static void play_sound(app_t *app, sound_t sound) {
    const dial_t *dial = &app->dial;
    app->cued = app->cued && dial->now - app->cued_at < LIMIT_BEEP_GAP_MS;
    if (sound == SOUND_NONE || dial->settings.muted || app->cued) {
        return;
    }
    app->cued = true;
    app->cued_at = dial->now;
    app->port.cue(app->port.context, sound == SOUND_QUESTION ? APP_CUE_QUESTION : APP_CUE_DONE);
    send_evidence(app, "SOUND", "beep");
}

void effects_run(app_t *app) {
    effects_t *effects = &app->dial.effects;
    for (size_t i = 0; i < effects->count; i++) {
        send_effect(app, &effects->messages[i]);
    }
    play_sound(app, effects->sound);
    app->report.sound = app->report.sound || effects->sound != SOUND_NONE;
    app->report.toast = app->report.toast || effects->toasted;
    effects->count = 0;
    effects->sound = SOUND_NONE;
    effects->toasted = false;

    bool recording = app->dial.voice.phase == DIAL_VOICE_RECORDING;
    uint16_t tone = recording || app->dial.settings.muted ? 0 : app->tone;
    if (tone != app->sounding) {
        app->sounding = tone;
        app->port.tone(app->port.context, tone);
    }
    bool listening = recording || dial_is_testing(&app->dial, SELFTEST_MICROPHONE);
    if (listening != app->listening) {
        app->listening = listening;
        app->port.listen(app->port.context, listening);
    }
}

dial_receipt_t app_deliver(app_t *app, uint8_t source, const message_t *message) {
    dial_receipt_t receipt = dial_receive(&app->dial, source, message);
    effects_run(app);
    return receipt;
}
