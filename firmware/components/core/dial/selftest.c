// What input does to the self-test. The person judges what only they can see or hear, and the dial judges the rest.
#include "internal.h"

bool dial_is_testing(const dial_t *dial, selftest_step_t step) {
    return dial->selftest.running && dial->selftest.step == step && dial->awake;
}

static selftest_result_t own_verdict(const dial_t *dial) {
    if (dial->selftest.step == SELFTEST_BATTERY) {
        return dial->device.battery >= 0 ? SELFTEST_PASSED : SELFTEST_FAILED;
    }
    if (dial->device.network == DIAL_NETWORK_UNSET) {
        return SELFTEST_SKIPPED;
    }
    return dial->device.network == DIAL_NETWORK_JOINED ? SELFTEST_PASSED : SELFTEST_FAILED;
}

void selftest_begin(dial_t *dial) {
    dial->selftest = (selftest_t){.running = true};
    screen_new_view(dial);
}

static void finish_step(dial_t *dial, selftest_result_t result) {
    selftest_t *test = &dial->selftest;
    test->results[test->step++] = (uint8_t)result;
    if (test->step == SELFTEST_TOUCH && dial->device.form != DIAL_FORM_ROUND) {
        test->step++;
    }
    test->progress = 0;
    dial->voice.level = 0;
    screen_new_view(dial);
}

static void advance(dial_t *dial, uint8_t needed) {
    screen_new_view(dial);
    if (++dial->selftest.progress == needed) {
        finish_step(dial, SELFTEST_PASSED);
    }
}

void selftest_handle_control(dial_t *dial, dial_control_t control) {
    const selftest_t *test = &dial->selftest;
    if (test->step == SELFTEST_PARTS) {
        return;
    }
    if (control.tap == DIAL_TAP_TARGET && control.argument == test->progress) {
        advance(dial, test->step == SELFTEST_TOUCH ? SELFTEST_TOUCH_TARGETS : SELFTEST_BUTTON_PRESSES);
    } else if (control.tap == DIAL_TAP_NO) {
        finish_step(dial, SELFTEST_FAILED);
    } else if (control.tap == DIAL_TAP_YES) {
        finish_step(dial, test->step >= SELFTEST_BATTERY ? own_verdict(dial) : SELFTEST_PASSED);
    }
}

void selftest_handle_gesture(dial_t *dial, dial_gesture_t gesture) {
    const selftest_t *test = &dial->selftest;
    if (gesture == DIAL_BACK) {
        dial->selftest.running = false;
        screen_new_view(dial);
    } else if (test->step == SELFTEST_BUTTONS && gesture == (test->progress == 0 ? DIAL_LEFT : DIAL_RIGHT)) {
        advance(dial, SELFTEST_BUTTON_PRESSES);
    }
}
