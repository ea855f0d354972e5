// Calibration as a page of Settings: what input does to it, and when its map takes effect.
#include "internal.h"

bool calibrating_takes_input(const dial_t *dial) {
    return dial->calibration.stage != CALIBRATION_OFF && dial->calibration.stage != CALIBRATION_DONE;
}

void calibrating_begin(dial_t *dial) {
    screen_show(dial, DIAL_SETTINGS);
    calibration_begin(&dial->calibration);
    screen_new_view(dial);
}

void calibrating_cancel(dial_t *dial) {
    dial->calibration.stage = CALIBRATION_OFF;
    dial->calibration.down = false;
}

void calibrating_touch(dial_t *dial, point_t raw, bool down) {
    calibration_t *calibration = &dial->calibration;
    calibration_touch(calibration, raw, down, dial->now);
    if (calibration->stage == CALIBRATION_DONE) {
        calibration->map.generation = dial->touch_map.generation + 1;
        dial->touch_map = calibration->map;
        screen_new_view(dial);
    }
}

void calibrating_handle(dial_t *dial, dial_gesture_t gesture) {
    if (gesture == DIAL_LEFT) {
        calibration_undo(&dial->calibration);
    } else if (gesture == DIAL_ENTER && dial->calibration.stage == CALIBRATION_DONE) {
        calibrating_begin(dial);
    } else if (gesture == DIAL_BACK) {
        calibrating_cancel(dial);
        screen_new_view(dial);
    }
}
