// The stages of a calibration.
#include <string.h>

#include "calibration_fit.h"

#define DRAG_TRAVEL 80
#define STEADY_SPAN 12
#define LAP_RADIUS 170
#define LAPS 2

// The order jumps about the panel, so that the hand cannot fall into a track.
static int target_of_tap(int tap) {
    return (20 * tap + 7) % CALIBRATION_TAPS;
}

static void enter_stage(calibration_t *calibration, calibration_stage_t stage) {
    calibration->stage = stage;
    calibration->step = 0;
    calibration->repeated = false;
}

void calibration_begin(calibration_t *calibration) {
    memset(calibration, 0, sizeof *calibration);
    enter_stage(calibration, CALIBRATION_DRAG);
}

point_t calibration_target(const calibration_t *calibration) {
    if (calibration->stage == CALIBRATION_DRAG) {
        return fit_drag_place(calibration->step);
    }
    return touch_node_place(fit_target_node(target_of_tap(calibration->step)));
}

static void window_add(calibration_t *calibration) {
    if (calibration->window_size < CALIBRATION_WINDOW) {
        calibration->window[0][calibration->window_size] = (int16_t)calibration->last.x;
        calibration->window[1][calibration->window_size] = (int16_t)calibration->last.y;
        calibration->window_size++;
    }
}

static point_t window_median(calibration_t *calibration) {
    return (point_t){fit_median(calibration->window[0], calibration->window_size),
                     fit_median(calibration->window[1], calibration->window_size)};
}

static bool fits_window(const calibration_t *calibration, int axis, float value) {
    for (size_t i = 0; i < calibration->window_size; i++) {
        float gap = value - (float)calibration->window[axis][i];
        if (gap > STEADY_SPAN || gap < -STEADY_SPAN) {
            return false;
        }
    }
    return true;
}

static void sample_drag(calibration_t *calibration) {
    point_t last = calibration->last;
    if (point_is_near(last, calibration->start, DRAG_TRAVEL) || !fits_window(calibration, 0, last.x) ||
        !fits_window(calibration, 1, last.y)) {
        calibration->window_size = 0;
        return;
    }
    window_add(calibration);
    if (calibration->window_size == CALIBRATION_WINDOW) {
        calibration->drags[calibration->step] = window_median(calibration);
        calibration->caught = true;
    }
}

static void finish_drag(calibration_t *calibration) {
    if (++calibration->step < CALIBRATION_DRAGS) {
        return;
    }
    bool fitted = fit_affine(calibration);
    enter_stage(calibration, fitted ? CALIBRATION_LAP : CALIBRATION_DRAG);
    calibration->repeated = !fitted;
}

static void sample_lap(calibration_t *calibration) {
    point_t point = touch_map_affine(&calibration->map, calibration->last);
    polar_t polar = point_polar(point);
    int sector = (int)(polar.sector + 0.5F) % TOUCH_SECTORS;
    // A finger that is further off than any residual may be is not on the ring yet.
    if (polar.radius < LAP_RADIUS - TOUCH_RESIDUAL_PX || polar.radius > LAP_RADIUS + TOUCH_RESIDUAL_PX ||
        calibration->lap_counts[sector] == UINT8_MAX) {
        return;
    }
    point_t outward = point_add(point, -1, touch_node_place(0));
    calibration->lap_sums[sector] = point_add(calibration->lap_sums[sector], LAP_RADIUS / polar.radius - 1, outward);
    calibration->lap_counts[sector]++;
    calibration->caught = true;
    for (int i = 0; i < TOUCH_SECTORS; i++) {
        calibration->caught = calibration->caught && calibration->lap_counts[i] >= CALIBRATION_LAP_SAMPLES;
    }
}

static void finish_lap(calibration_t *calibration) {
    for (int i = 0; i < TOUCH_SECTORS; i++) {
        float share = 1.0F / LAPS / (float)calibration->lap_counts[i];
        calibration->laps[i] = point_add(calibration->laps[i], share, calibration->lap_sums[i]);
        calibration->lap_sums[i] = (point_t){0, 0};
        calibration->lap_counts[i] = 0;
    }
    if (++calibration->step == LAPS) {
        enter_stage(calibration, CALIBRATION_READY);
    }
}

// Moves to the nearest wanted tap, from one on, in a direction. Returns false if there is none.
static bool seek_tap(calibration_t *calibration, int from, int direction) {
    for (int tap = from; tap >= 0 && tap < CALIBRATION_TAPS; tap += direction) {
        if (calibration->wanted >> target_of_tap(tap) & 1) {
            calibration->step = (uint8_t)tap;
            return true;
        }
    }
    return false;
}

static void finish_tap(calibration_t *calibration) {
    point_t landed = touch_map_affine(&calibration->map, window_median(calibration));
    calibration->taps[target_of_tap(calibration->step)] = point_add(calibration_target(calibration), -1, landed);
    if (seek_tap(calibration, calibration->step + 1, 1)) {
        return;
    }
    calibration->wanted = fit_residuals(calibration);
    calibration->repeated = seek_tap(calibration, 0, 1);
    if (!calibration->repeated) {
        enter_stage(calibration, CALIBRATION_DONE);
    }
}

void calibration_undo(calibration_t *calibration) {
    if (calibration->stage == CALIBRATION_TAP) {
        seek_tap(calibration, calibration->step - 1, -1);
        calibration->down = false;
    }
}

void calibration_sample(calibration_t *calibration, uint32_t now) {
    calibration->sampled_at = now;
    if (calibration->stage == CALIBRATION_TAP) {
        window_add(calibration);
    } else if (calibration->stage == CALIBRATION_LAP && !calibration->caught) {
        sample_lap(calibration);
    } else if (calibration->stage == CALIBRATION_DRAG && !calibration->caught) {
        sample_drag(calibration);
    }
}

static void finish_contact(calibration_t *calibration) {
    if (calibration->stage == CALIBRATION_TAP) {
        finish_tap(calibration);
    } else if (calibration->stage == CALIBRATION_READY) {
        enter_stage(calibration, CALIBRATION_TAP);
        calibration->wanted = (1ULL << CALIBRATION_TAPS) - 1;
    } else if (calibration->stage == CALIBRATION_LAP && calibration->caught) {
        finish_lap(calibration);
    } else if (calibration->stage == CALIBRATION_DRAG && calibration->caught) {
        finish_drag(calibration);
    }
    calibration->caught = false;
}

void calibration_touch(calibration_t *calibration, point_t raw, bool down, uint32_t now) {
    bool was_down = calibration->down;
    calibration->down = down;
    calibration->last = raw;
    if (down && !was_down) {
        calibration->start = raw;
        calibration->window_size = 0;
    }
    // A drag is sampled by the clock alone, so that a full window means a finger that has rested.
    if (down && (!was_down || calibration->stage != CALIBRATION_DRAG)) {
        calibration_sample(calibration, now);
    } else if (!down && was_down) {
        finish_contact(calibration);
    }
}
