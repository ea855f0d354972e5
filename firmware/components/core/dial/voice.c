// A recording is made, transcribed, shown and only then sent. Its messages go to a hub, which has the
// transcriber.
#include "internal.h"

// Only the cable carries words back to the resident agent, and input that came over it may not speak to another hub.
int voice_find_hub(const dial_t *dial, const dial_session_t *session) {
    bool on_wifi = session != NULL && dial_is_wifi(session->source);
    if (!on_wifi && dial->sources[DIAL_SOURCE_USB].connected) {
        return DIAL_SOURCE_USB;
    }
    for (uint8_t source = DIAL_SOURCE_WIFI; dial_is_wifi(source) && !dial->input.injected; source++) {
        const dial_source_t *hub = &dial->sources[source];
        if (hub->connected && hub->takes_sound && (session == NULL || session->source == source)) {
            return source;
        }
    }
    return DIAL_NONE;
}

static bool has_wifi_client(const dial_t *dial) {
    bool any = false;
    for (uint8_t source = DIAL_SOURCE_WIFI; dial_is_wifi(source); source++) {
        any = any || dial->sources[source].connected;
    }
    return any;
}

// A hub picks among its own sessions and, on the cable, the resident agent.
static bool has_listener(const dial_t *dial, int hub) {
    for (const dial_session_t *session = dial->sessions; session < dial->sessions + dial->count; session++) {
        bool reached = session->source == hub || (session->source == DIAL_SOURCE_RESIDENT && hub == DIAL_SOURCE_USB);
        if ((session->caps & DIAL_CAN_PROMPT) != 0 && reached) {
            return true;
        }
    }
    return false;
}

// Returns why a recording could not be sent, which is empty if that needs no saying, or NULL if it could.
static const char *refusal_to_record(const dial_t *dial, bool routed) {
    const dial_session_t *session = dial_focused(dial);
    int hub = voice_find_hub(dial, routed ? NULL : session);
    if (hub == DIAL_NONE && !routed && session != NULL && session->source == DIAL_SOURCE_RESIDENT) {
        return "Speaking to claw needs a hub on USB";
    }
    if (hub == DIAL_NONE) {
        return has_wifi_client(dial) ? "Voice needs a hub, or the USB cable" : "Not connected";
    }
    if (session == NULL) {
        return "";
    }
    if (routed ? !has_listener(dial, hub) : (session->caps & DIAL_CAN_PROMPT) == 0) {
        return routed ? "No session here takes prompts" : "Can't send to this harness";
    }
    if (!routed && dial_is_waiting(session)) {
        return dial_is_asking(session) ? "" : "Answer it at the terminal first";
    }
    return dial->sources[hub].no_voice ? "Voice is not set up. Run agent-dial voice" : NULL;
}

void voice_begin(dial_t *dial) {
    bool routed = dial->screen == DIAL_OVERVIEW;
    const char *refusal = refusal_to_record(dial, routed);
    if (refusal != NULL) {
        if (refusal[0] != '\0') {
            dial_toast(dial, span_of(refusal));
        }
        return;
    }
    screen_show(dial, DIAL_VOICE);
    dial->voice =
        (dial_voice_t){.phase = DIAL_VOICE_RECORDING, .target = routed ? DIAL_NONE : dial->focus, .since = dial->now};
    effect_send(dial, EFFECT_VOICE_BEGIN, dial_voice_target(dial));
}

void voice_begin_reply(dial_t *dial) {
    screen_show(dial, DIAL_VOICE);
    dial->voice =
        (dial_voice_t){.phase = DIAL_VOICE_RECORDING, .target = dial->focus, .for_card = true, .since = dial->now};
    effect_send(dial, EFFECT_VOICE_BEGIN, dial_focused(dial))->argument = 1;
}

void voice_end(dial_t *dial) {
    dial->voice.phase = DIAL_VOICE_ROUTING;
    dial->voice.since = dial->now;
    effect_send(dial, EFFECT_VOICE_END, NULL);
}

void voice_close(dial_t *dial) {
    bool for_card = dial->voice.for_card;
    dial->voice = (dial_voice_t){0};
    if (dial->screen == DIAL_VOICE && for_card && dial_is_asking(dial_focused(dial))) {
        request_open(dial);
    } else if (dial->screen == DIAL_VOICE) {
        screen_show_tile(dial);
    }
}

void voice_abort(dial_t *dial, bool at_limit) {
    effect_send(dial, EFFECT_VOICE_ABORT, NULL)->argument = at_limit;
    voice_close(dial);
    if (at_limit) {
        dial_toast(dial, span_of("The recording ran too long, and was not sent"));
    }
}

// The view stays the same, so that a Back which began before the words came still discards them.
void voice_resume(dial_t *dial) {
    dial_voice_t *voice = &dial->voice;
    screen_show(dial, DIAL_VOICE);
    if (voice->target != DIAL_NONE) {
        dial->focus = voice->target;
    }
    if (voice->preview) {
        uint32_t ms = LIMIT_TRANSCRIPT_MS + LIMIT_TRANSCRIPT_CHAR_MS * (uint32_t)utf8_count(span_of(voice->transcript));
        voice->since = dial->now;
        voice->preview_ms = ms < LIMIT_TRANSCRIPT_MOST_MS ? ms : LIMIT_TRANSCRIPT_MOST_MS;
    }
}

// Words for a card are shown on it, and only if it is still the one that they were spoken to.
static void take_reply(dial_t *dial, int index, const message_t *message) {
    if (dial->voice.for_card && index == dial->voice.target && message->request_id.size > 0) {
        voice_close(dial);
        if (dial->screen == DIAL_QUESTION && span_is(message->request_id, dial_focused(dial)->request.id)) {
            reply_heard(dial, message->text);
        }
    }
}

void voice_transcribed(dial_t *dial, uint8_t source, const message_t *message) {
    dial_voice_t *voice = &dial->voice;
    int index = dial_find(dial, source, message->id);
    if (index == DIAL_NONE) {
        index = dial_find(dial, DIAL_SOURCE_RESIDENT, message->id);
    }
    if (voice->phase != DIAL_VOICE_ROUTING || voice->preview || index == DIAL_NONE) {
        return;
    }
    if (voice->for_card || message->request_id.size > 0) {
        take_reply(dial, index, message);
        return;
    }
    voice->target = index;
    voice->heard = true;
    voice->preview = message->preview;
    utf8_copy(voice->transcript, sizeof voice->transcript, message->text);
    if (dial->screen == DIAL_VOICE) {
        voice_resume(dial);
    }
}

void voice_delay_send(dial_t *dial) {
    uint32_t least = dial->now - dial->voice.since + 2 * LIMIT_CHORD_BACK_MS;
    if (dial->voice.preview && dial->voice.preview_ms < least) {
        dial->voice.preview_ms = least;
    }
}

// The second tap of a double tap must not skip the words.
void voice_send(dial_t *dial) {
    if (dial->voice.preview && dial->now - dial->voice.since >= LIMIT_GUARD_MS) {
        dial->resident_spoken_to = dial_voice_target(dial)->source == DIAL_SOURCE_RESIDENT;
        effect_send(dial, EFFECT_VOICE_SEND, NULL);
        voice_close(dial);
    }
}

bool dial_claim_recording(dial_t *dial) {
    bool spoken_to = dial->resident_spoken_to;
    dial->resident_spoken_to = false;
    return spoken_to;
}

void dial_stop_routing(dial_t *dial) {
    if (dial->voice.phase == DIAL_VOICE_ROUTING && !dial->voice.preview) {
        voice_close(dial);
    }
}

void dial_lose_recording(dial_t *dial) {
    voice_abort(dial, false);
    dial_toast(dial, span_of("Wi-Fi fell behind, so the recording was not sent"));
}
