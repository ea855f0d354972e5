// Everything that happens by itself.
#include <string.h>

#include "internal.h"

// A timer is a function that returns the milliseconds it has left: zero when it is due, NEVER when it is not running.
#define NEVER UINT32_MAX

static uint32_t time_left(const dial_t *dial, bool running, uint32_t since, uint32_t limit) {
    uint32_t elapsed = dial->now - since;
    if (!running) {
        return NEVER;
    }
    return elapsed < limit ? limit - elapsed : 0;
}

static bool is_held_awake(const dial_t *dial) {
    const dial_session_t *session = dial_focused(dial);
    return dial->screen == DIAL_VOICE || dial->screen == DIAL_QUESTION ||
           (dial->screen == DIAL_AGENT && session != NULL && session->working && !battery_is_in_use(dial));
}

static uint32_t until_silence(const dial_t *dial, uint8_t source) {
    return time_left(dial, dial->sources[source].connected, dial->sources[source].heard_at, LIMIT_HUB_SILENCE_MS);
}

static uint32_t until_recording_ends(const dial_t *dial) {
    return time_left(dial, dial->voice.phase == DIAL_VOICE_RECORDING, dial->voice.since, LIMIT_RECORDING_MS);
}

static uint32_t until_routing_ends(const dial_t *dial) {
    return time_left(dial, dial->voice.phase == DIAL_VOICE_ROUTING && !dial->voice.preview, dial->voice.since,
                     LIMIT_ROUTING_MS);
}

static uint32_t until_words_go(const dial_t *dial) {
    return time_left(dial, dial->voice.preview && dial->screen == DIAL_VOICE, dial->voice.since,
                     dial->voice.preview_ms);
}

static uint32_t until_notice_goes(const dial_t *dial) {
    return time_left(dial, dial->notice.shown, dial->notice.since, LIMIT_NOTICE_MS);
}

static uint32_t until_unguarded(const dial_t *dial) {
    return time_left(dial, dial->guarded, dial->guarded_at, LIMIT_GUARD_MS);
}

static uint32_t until_sleep(const dial_t *dial) {
    return time_left(dial, dial->awake, dial->active_at,
                     battery_is_in_use(dial) ? LIMIT_BATTERY_SLEEP_MS : LIMIT_SLEEP_MS);
}

static uint32_t until_dim(const dial_t *dial) {
    uint32_t left = time_left(dial, dial->awake && battery_is_in_use(dial), dial->active_at, LIMIT_BATTERY_DIM_MS);
    return left > 0 ? left : NEVER;
}

static uint32_t until_toast_goes(const dial_t *dial) {
    return time_left(dial, dial->toast[0] != '\0', dial->toast_since, LIMIT_TOAST_MS);
}

static uint32_t until_armed(const dial_t *dial) {
    const dial_card_t *card = &dial->card;
    return time_left(dial, dial->screen == DIAL_QUESTION && !card->fresh && !card->armed, card->appeared,
                     LIMIT_GUARD_MS + card->drawing_ms);
}

static uint32_t until_pull(const dial_t *dial) {
    return time_left(dial, dial_shows_pages(dial) && dial->awake && !dial->card.ready, dial->card.pulled_at,
                     LIMIT_CARD_RETRY_MS);
}

static uint32_t until_back(const dial_t *dial) {
    const pushers_t *pushers = &dial->input.pushers;
    return time_left(dial, pushers_holding(pushers), pushers->second_at, LIMIT_CHORD_BACK_MS);
}

static uint32_t until_sample(const dial_t *dial) {
    const calibration_t *calibration = &dial->calibration;
    return time_left(dial, calibration->down, calibration->sampled_at, CALIBRATION_SAMPLE_MS);
}

void dial_init(dial_t *dial, uint32_t now) {
    memset(dial, 0, sizeof *dial);
    dial->focus = DIAL_NONE;
    dial->awake = true;
    dial->now = now;
    dial->active_at = now;
    dial->input_at = now - LIMIT_GUARD_MS;
    dial->screen_since = now;
    dial->settings.brightness = 80;
    dial->device.battery = -1;
    dial->device.booted_at = now;
    touch_map_identity(&dial->touch_map);
}

void dial_sleep(dial_t *dial) {
    if (dial->awake && !is_held_awake(dial)) {
        dial->awake = false;
        dial->calibration.down = false;
        screen_new_view(dial);
    }
}

void dial_advance(dial_t *dial, uint32_t now) {
    dial->now = now;
    if (is_held_awake(dial)) {
        dial->active_at = now;
    }
    for (uint8_t source = 0; source < DIAL_SOURCES; source++) {
        if (until_silence(dial, source) == 0) {
            dial_lose_source(dial, source);
        }
    }
    if (until_recording_ends(dial) == 0) {
        voice_abort(dial, true);
    }
    if (until_routing_ends(dial) == 0) {
        dial_stop_routing(dial);
    }
    if (until_sleep(dial) == 0) {
        dial_sleep(dial);
    }
    if (until_toast_goes(dial) == 0) {
        dial->toast[0] = '\0';
    }
    if (until_armed(dial) == 0) {
        dial->card.armed = true;
        dial->card.locked = false;
    }
    if (until_pull(dial) == 0) {
        (dial->screen == DIAL_ANSWER ? reader_pull : request_pull)(dial);
    }
    if (dial->voice.for_card) {
        approval_report_touch(dial); // or the hub would hand the request back while the person speaks
    }
    if (until_sample(dial) == 0) {
        calibration_sample(&dial->calibration, now);
    }
    if (until_notice_goes(dial) == 0) {
        dial->notice.shown = false;
    }
    if (until_unguarded(dial) == 0) {
        dial->guarded = false;
    }
    input_poll(dial); // A Back that is due discards the words before they can go.
    if (until_words_go(dial) == 0) {
        voice_send(dial);
    }
}

uint32_t dial_next_timer(const dial_t *dial) {
    const uint32_t timers[] = {
        until_recording_ends(dial), until_routing_ends(dial), until_sleep(dial),
        until_toast_goes(dial),     until_armed(dial),        until_pull(dial),
        until_back(dial),           until_sample(dial),       until_dim(dial),
        until_words_go(dial),       until_notice_goes(dial),  until_unguarded(dial),
    };
    uint32_t next = NEVER;
    for (size_t i = 0; i < sizeof timers / sizeof timers[0]; i++) {
        next = timers[i] < next ? timers[i] : next;
    }
    for (uint8_t source = 0; source < DIAL_SOURCES; source++) {
        uint32_t left = until_silence(dial, source);
        next = left < next ? left : next;
    }
    return next;
}
