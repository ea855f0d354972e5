// From touches and pushes to gestures that count. One counts only if the dial was awake when it began, no card
// was locked then, and the same thing is still on screen when it ends.
#include "internal.h"

// Pushers that were held through a start are reported within this time of it.
#define BOOT_MS 1000

bool dial_wake(dial_t *dial) {
    bool was_awake = dial->awake;
    screen_wake(dial);
    return was_awake;
}

dial_origin_t dial_begin_input(dial_t *dial, bool injected) {
    dial->input_at = dial->now;
    bool was_awake = dial_wake(dial);
    bool ready = dial->screen != DIAL_QUESTION || (!dial->card.locked && dial->keys == DIAL_KEYS_FREE);
    approval_report_touch(dial);
    voice_delay_send(dial);
    return (dial_origin_t){.view = dial->view,
                           .counts = was_awake && ready,
                           .guarded = dial_is_guarded(dial),
                           .early = dial->screen == DIAL_QUESTION && !dial->card.armed,
                           .injected = injected};
}

bool dial_input_counts(dial_t *dial, const dial_origin_t *origin) {
    dial->input.injected = origin->injected;
    return origin->counts && origin->view == dial->view;
}

static void handle_push(dial_t *dial, push_t push) {
    static const dial_gesture_t gestures[] = {
        [PUSH_LEFT] = DIAL_LEFT, [PUSH_RIGHT] = DIAL_RIGHT, [PUSH_ENTER] = DIAL_ENTER, [PUSH_BACK] = DIAL_BACK};
    const dial_origin_t *origin = &dial->input.push;
    bool too_soon = (push == PUSH_ENTER && origin->guarded) || (push == PUSH_BACK && origin->early);
    if (push == PUSH_BACK && origin->at_boot && !origin->injected) {
        calibrating_begin(dial); // for a panel so far out that Settings cannot be reached
    } else if (push != PUSH_NONE && !too_soon && dial_input_counts(dial, origin)) {
        dial_handle_gesture(dial, gestures[push]);
    }
}

void input_poll(dial_t *dial) {
    handle_push(dial, pushers_poll(&dial->input.pushers, dial->now));
}

void dial_push(dial_t *dial, bool right, bool down, bool injected) {
    dial_input_t *input = &dial->input;
    if (down && pushers_idle(&input->pushers)) {
        input->push = dial_begin_input(dial, injected);
        input->push.at_boot = dial->now - dial->device.booted_at < BOOT_MS && !dial_is_connected(dial);
    }
    input->push.injected = input->push.injected || injected;
    handle_push(dial, pushers_change(&input->pushers, right, down, dial->now));
}

static void handle_swipe(dial_t *dial, finger_gesture_t swipe) {
    bool sideways = swipe == FINGER_SWIPE_LEFT || swipe == FINGER_SWIPE_RIGHT;
    bool onward = swipe == FINGER_SWIPE_LEFT || swipe == FINGER_SWIPE_UP;
    if (sideways && dial->settings.swipe_reversed) {
        onward = !onward;
    }
    int start_y = dial->input.finger.start_y;
    int top_band = dial->screen == DIAL_AGENT ? LIMIT_TOP_BAND_TILE_PX : LIMIT_TOP_BAND_PX;
    if (dial_shows_pages(dial)) {
        dial_turn_page(dial, onward ? 1 : -1);
    } else if (dial->screen == DIAL_AGENT && sideways) {
        dial_handle_gesture(dial, onward ? DIAL_RIGHT : DIAL_LEFT);
    } else if (swipe == FINGER_SWIPE_DOWN && start_y < top_band) {
        dial_handle_gesture(dial, DIAL_PULL_DOWN);
    } else if (swipe == FINGER_SWIPE_UP && start_y >= LIMIT_BOTTOM_BAND_Y) {
        dial_handle_gesture(dial, DIAL_PULL_UP);
    }
}

static void handle_finger(dial_t *dial, finger_gesture_t gesture, dial_control_t under) {
    dial_control_t pressed = dial->pressed;
    if (pressed.tap == DIAL_TAP_SLIDER) {
        dial_handle_control(dial, under);
        return;
    }
    if (dial->input.finger.strayed) {
        dial->pressed = (dial_control_t){0};
        screen_scroll(dial, -dial->input.finger.moved_y);
    }
    if (gesture == FINGER_TAP) {
        // The finger must lift on the control that it landed on: a list may have changed under it.
        bool same = pressed.tap == under.tap && pressed.argument == under.argument;
        dial_handle_control(dial, same ? pressed : (dial_control_t){0});
    } else if (gesture >= FINGER_SWIPE_LEFT) {
        handle_swipe(dial, gesture);
    }
}

void dial_touch(dial_t *dial, dial_touch_t touch) {
    dial_input_t *input = &dial->input;
    if (!touch.down && !input->finger.down) {
        return;
    }
    finger_gesture_t gesture = finger_sample(&input->finger, touch.x, touch.y, touch.down, dial->now);
    if (gesture == FINGER_DOWN) {
        input->touch = dial_begin_input(dial, touch.injected);
        input->touch.counts = input->touch.counts && dial->shown_view == dial->view;
        dial->pressed = input->touch.counts ? touch.control : (dial_control_t){0};
    } else if (dial->awake) {
        dial->active_at = dial->now;
        dial->input_at = dial->now;
        approval_report_touch(dial);
    }
    input->touch.injected = input->touch.injected || touch.injected;
    bool counts = dial_input_counts(dial, &input->touch);
    if (counts && calibrating_takes_input(dial)) {
        calibrating_touch(dial, touch.raw, touch.down);
    } else if (counts) {
        handle_finger(dial, gesture, touch.control);
    }
    if (!touch.down) {
        dial->pressed = (dial_control_t){0};
    }
}

void dial_release(dial_t *dial) {
    dial->input = (dial_input_t){0};
    dial->calibration.down = false;
    dial->pressed = (dial_control_t){0};
}

void dial_interrupt(dial_t *dial) {
    screen_new_view(dial);
}

// The view is renewed, so that a control can be pressed only once its highlight has been drawn.
void dial_point(dial_t *dial, dial_control_t control) {
    screen_new_view(dial);
    dial->cursor = (dial_cursor_t){control, dial->view, dial->input.injected};
}
