// What each gesture and control does on each screen.
#include "internal.h"

// How far a pusher scrolls a list.
#define SCROLL_STEP_PX 120

static void go_to_tile(dial_t *dial, int step) {
    if (dial->count == 0) {
        return;
    }
    screen_focus(dial, (dial->focus + step + dial->count) % dial->count);
    screen_show(dial, DIAL_AGENT);
    row_visit(&dial->sessions[dial->focus]);
    effect_send(dial, EFFECT_FOCUS, dial_focused(dial));
}

static void offer_stop(dial_t *dial) {
    const dial_session_t *session = dial_focused(dial);
    if (session == NULL || !session->working) {
        return;
    }
    if (session->caps & DIAL_CAN_STOP) {
        screen_show(dial, DIAL_CONFIRM);
    } else {
        dial_toast(dial, span_of("Can't stop this from here"));
    }
}

void dial_stop_turn(dial_t *dial, int index) {
    dial_session_t *session = &dial->sessions[index];
    effect_send(dial, EFFECT_STOP, session);
    turn_end(dial, index, DIAL_OUTCOME_STOPPING);
    session->stopping = true;
    session->stopped_at = dial->now;
}

void dial_send_prompt(dial_t *dial, int index) {
    effect_send(dial, EFFECT_PROMPT, &dial->sessions[index]);
}

static void set_brightness(dial_t *dial, int percent) {
    percent = percent < 100 ? percent : 100;
    dial->settings.brightness = (uint8_t)(percent > LIMIT_BRIGHTNESS_FLOOR ? percent : LIMIT_BRIGHTNESS_FLOOR);
}

static void show_brightness_page(dial_t *dial, bool brightness_page) {
    dial->brightness_page = brightness_page;
    screen_new_view(dial);
}

static void step_sideways(dial_t *dial, int step) {
    if (dial->screen == DIAL_OVERVIEW) {
        go_to_tile(dial, 0);
    } else if (dial->screen == DIAL_AGENT) {
        go_to_tile(dial, step);
    } else if (dial->brightness_page) {
        set_brightness(dial, dial->settings.brightness + 10 * step);
    } else if (dial_shows_pages(dial)) {
        dial_turn_page(dial, step);
    } else {
        screen_scroll(dial, step * SCROLL_STEP_PX);
    }
}

static void go_back(dial_t *dial) {
    switch (dial->screen) {
    case DIAL_OVERVIEW:
        break;
    case DIAL_AGENT:
        offer_stop(dial);
        break;
    case DIAL_QUESTION:
        approval_back(dial);
        break;
    case DIAL_ANSWER:
    case DIAL_INBOX:
    case DIAL_CONFIRM:
        screen_show_tile(dial);
        break;
    case DIAL_VOICE:
        voice_abort(dial, false);
        break;
    case DIAL_SETTINGS:
        if (dial->brightness_page) {
            show_brightness_page(dial, false);
        } else {
            screen_show(dial, DIAL_OVERVIEW);
        }
        break;
    }
}

// Bad news gets a row even while its tile is up. Input there shows that the person has seen it.
static void acknowledge_tile(dial_t *dial) {
    if (dial->screen == DIAL_AGENT && dial->focus != DIAL_NONE && dial_is_urgent(dial_focused(dial))) {
        row_visit(&dial->sessions[dial->focus]);
    }
}

void dial_handle_gesture(dial_t *dial, dial_gesture_t gesture) {
    acknowledge_tile(dial);
    bool home = dial->screen == DIAL_OVERVIEW || dial->screen == DIAL_AGENT;
    bool recording = dial->voice.phase == DIAL_VOICE_RECORDING;
    if (dial->calibration.stage != CALIBRATION_OFF) {
        calibrating_handle(dial, gesture);
    } else if (dial->selftest.running) {
        selftest_handle_gesture(dial, gesture);
    } else if (gesture == DIAL_LEFT || gesture == DIAL_RIGHT) {
        step_sideways(dial, gesture == DIAL_LEFT ? -1 : 1);
    } else if (gesture == DIAL_BACK) {
        go_back(dial);
    } else if (recording && (gesture == DIAL_ENTER || gesture == DIAL_TAP_ANYWHERE)) {
        voice_end(dial);
    } else if (dial->screen == DIAL_VOICE && gesture == DIAL_ENTER) {
        voice_send(dial);
    } else if (home && gesture == DIAL_ENTER) {
        voice_begin(dial);
    } else if (home && gesture == DIAL_PULL_DOWN) {
        screen_show(dial, DIAL_INBOX);
    } else if (gesture == DIAL_PULL_UP && dial->screen == DIAL_AGENT) {
        screen_show(dial, DIAL_OVERVIEW);
    } else if (gesture == DIAL_PULL_UP && dial->screen == DIAL_OVERVIEW) {
        go_to_tile(dial, 0);
    }
}

static void handle_on_tile(dial_t *dial, dial_control_t control) {
    if (control.tap == DIAL_TAP_SHOW_TERMINAL && !(dial->input.injected && dial_is_wifi(dial_focused(dial)->source))) {
        effect_send(dial, EFFECT_SHOW_TERMINAL, dial_focused(dial));
    } else if (control.tap == DIAL_TAP_REPLY) {
        typing_reply(dial, control.argument);
    } else if (control.tap == DIAL_TAP_OTHERS) {
        uint8_t page = dial->button_page;
        screen_move_buttons(dial);
        dial->button_page = (uint8_t)(page + 1);
        dial_point(dial, control);
    }
}

static void handle_at_home(dial_t *dial, dial_control_t control) {
    dial_tap_t tap = control.tap;
    acknowledge_tile(dial);
    switch (tap) {
    case DIAL_TAP_INBOX:
        screen_show(dial, DIAL_INBOX);
        break;
    case DIAL_TAP_VOICE:
        voice_begin(dial);
        break;
    case DIAL_TAP_SETTINGS:
        if (dial->screen == DIAL_OVERVIEW || dial->count == 0) {
            screen_show(dial, DIAL_SETTINGS);
        }
        break;
    case DIAL_TAP_TILE:
        go_to_tile(dial, 0);
        break;
    case DIAL_TAP_PREVIOUS:
    case DIAL_TAP_NEXT:
        go_to_tile(dial, tap == DIAL_TAP_NEXT ? 1 : -1);
        break;
    case DIAL_TAP_REVIEW:
        if (dial->focus != DIAL_NONE) {
            row_open(dial, dial->focus);
        }
        break;
    case DIAL_TAP_STOP:
        offer_stop(dial);
        break;
    case DIAL_TAP_READ:
        reader_open(dial);
        break;
    case DIAL_TAP_TYPE:
        typing_begin(dial);
        break;
    case DIAL_TAP_OVERVIEW:
        screen_show(dial, DIAL_OVERVIEW);
        break;
    default:
        if (dial->screen == DIAL_AGENT && dial->focus != DIAL_NONE) {
            handle_on_tile(dial, control);
        }
        break;
    }
}

static void handle_in_settings(dial_t *dial, dial_control_t control) {
    dial_settings_t *settings = &dial->settings;
    switch (control.tap) {
    case DIAL_TAP_LANGUAGE:
        settings->language = (uint8_t)((settings->language + 1) % DIAL_LANGUAGES);
        break;
    case DIAL_TAP_SWIPE:
        settings->swipe_reversed = !settings->swipe_reversed;
        break;
    case DIAL_TAP_MUTE:
        settings->muted = !settings->muted;
        break;
    case DIAL_TAP_CALIBRATE:
        calibrating_begin(dial);
        break;
    case DIAL_TAP_SELFTEST:
        selftest_begin(dial);
        break;
    case DIAL_TAP_BRIGHTNESS:
        show_brightness_page(dial, true);
        break;
    case DIAL_TAP_SLIDER:
        set_brightness(dial, control.argument);
        break;
    default:
        break;
    }
}

void dial_handle_control(dial_t *dial, dial_control_t control) {
    if (control.tap == DIAL_TAP_CLOSE) {
        dial_handle_gesture(dial, DIAL_BACK);
    } else if (control.tap == DIAL_TAP_NEXT_REQUEST) {
        acknowledge_tile(dial);
        request_open_next(dial);
    } else if (dial->screen == DIAL_OVERVIEW || dial->screen == DIAL_AGENT) {
        handle_at_home(dial, control);
    } else if (dial_shows_pages(dial)) {
        approval_handle(dial, control);
    } else if (dial->screen == DIAL_SETTINGS) {
        (dial->selftest.running ? selftest_handle_control : handle_in_settings)(dial, control);
    } else if (dial->screen == DIAL_INBOX && control.tap == DIAL_TAP_ROW) {
        row_open(dial, control.argument);
    } else if (dial->screen == DIAL_CONFIRM && control.tap == DIAL_TAP_YES) {
        dial_stop_turn(dial, dial->focus);
    } else if (dial->screen == DIAL_VOICE && control.tap == DIAL_TAP_YES) {
        voice_send(dial);
    } else {
        dial_handle_gesture(dial, DIAL_TAP_ANYWHERE);
    }
}
