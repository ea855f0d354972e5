// A recording: recording, then routing. Its messages go to the USB hub, which has the transcriber.
#include "internal.h"

// A recording can reach only the computer on the cable, so a session from Wi-Fi cannot have one.
static bool lacks_cable(const dial_t *dial) {
    const dial_session_t *session = dial_focused(dial);
    if (dial->sources[DIAL_SOURCE_USB].connected) {
        return dial->screen == DIAL_AGENT && session != NULL && dial_is_wifi(session->source);
    }
    for (uint8_t source = DIAL_SOURCE_WIFI; dial_is_wifi(source); source++) {
        if (dial->sources[source].connected) {
            return true;
        }
    }
    return false;
}

void voice_begin(dial_t *dial) {
    const dial_session_t *session = dial_focused(dial);
    bool routed = dial->screen == DIAL_OVERVIEW;
    if (lacks_cable(dial)) {
        dial_toast(dial, span_of(VOICE_NEEDS_CABLE));
        return;
    }
    if (!dial->sources[DIAL_SOURCE_USB].connected) {
        dial_toast(dial, span_of("Not connected"));
        return;
    }
    if (session == NULL) {
        return;
    }
    if (!routed && (session->caps & DIAL_CAN_PROMPT) == 0) {
        dial_toast(dial, span_of("Can't send to this harness"));
        return;
    }
    if (!routed && dial_is_asking(session)) {
        return;
    }
    screen_show(dial, DIAL_VOICE);
    dial->voice = (dial_voice_t){.phase = DIAL_VOICE_RECORDING, .routed = routed, .since = dial->now};
    effect_send(dial, EFFECT_VOICE_BEGIN, routed ? NULL : session)->source = DIAL_SOURCE_USB;
}

void voice_end(dial_t *dial) {
    dial->voice.phase = DIAL_VOICE_ROUTING;
    dial->voice.since = dial->now;
    effect_send(dial, EFFECT_VOICE_END, NULL);
}

void voice_abort(dial_t *dial) {
    effect_send(dial, EFFECT_VOICE_ABORT, NULL);
    screen_show_tile(dial);
}

void voice_transcribed(dial_t *dial, int index, span_t text) {
    if (dial->voice.phase == DIAL_VOICE_ROUTING) {
        dial->voice.routed = false;
        utf8_copy(dial->voice.transcript, sizeof dial->voice.transcript, text);
        screen_focus(dial, index);
    }
}

void dial_stop_routing(dial_t *dial) {
    if (dial->voice.phase == DIAL_VOICE_ROUTING) {
        screen_show_tile(dial);
    }
}
