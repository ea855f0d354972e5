#include "calibration_fit.h"

#include <string.h>

#define CENTRE_TAPS 3

// No panel is this far out, so such a tap was a slip. Smoothing would hide it from the limits, but not undo it.
#define SLIP_PX 64

point_t fit_drag_place(int drag) {
    static const int sectors[CALIBRATION_DRAGS] = {0, 8, 12, 4}; // up, down, left, right
    return touch_node_place(touch_node(TOUCH_RINGS - 1, sectors[drag]));
}

int fit_target_node(int target) {
    return target < CENTRE_TAPS ? 0 : target - CENTRE_TAPS + 1;
}

float fit_median(int16_t *values, size_t count) {
    for (size_t sorted = 1; sorted < count; sorted++) {
        int16_t value = values[sorted];
        size_t at = sorted;
        for (; at > 0 && values[at - 1] > value; at--) {
            values[at] = values[at - 1];
        }
        values[at] = value;
    }
    size_t low = (count - 1) / 2;
    return (float)(values[low] + values[count - 1 - low]) / 2;
}

// Least squares, about the means so that single precision is enough.
bool fit_affine(calibration_t *calibration) {
    point_t mean = {0, 0};
    for (int i = 0; i < CALIBRATION_DRAGS; i++) {
        mean = point_add(mean, 1.0F / CALIBRATION_DRAGS, calibration->drags[i]);
    }
    point_t middle = touch_node_place(0);
    point_t raw_by_x = {0, 0}, raw_by_y = {0, 0}, place_by_x = {0, 0}, place_by_y = {0, 0};
    for (int i = 0; i < CALIBRATION_DRAGS; i++) {
        point_t raw = point_add(calibration->drags[i], -1, mean);
        point_t place = point_add(fit_drag_place(i), -1, middle);
        raw_by_x = point_add(raw_by_x, raw.x, raw);
        raw_by_y = point_add(raw_by_y, raw.y, raw);
        place_by_x = point_add(place_by_x, raw.x, place);
        place_by_y = point_add(place_by_y, raw.y, place);
    }
    float determinant = raw_by_x.x * raw_by_y.y - raw_by_x.y * raw_by_y.x;
    if (determinant < 1) {
        return false;
    }
    point_t zero = {0, 0};
    point_t per_x =
        point_add(point_add(zero, raw_by_y.y / determinant, place_by_x), -raw_by_x.y / determinant, place_by_y);
    point_t per_y =
        point_add(point_add(zero, raw_by_x.x / determinant, place_by_y), -raw_by_x.y / determinant, place_by_x);
    point_t shift = point_add(point_add(middle, -mean.x, per_x), -mean.y, per_y);
    const float affine[] = {per_x.x, per_y.x, shift.x, per_x.y, per_y.y, shift.y};
    memcpy(calibration->map.affine, affine, sizeof affine);

    for (int i = 0; i < CALIBRATION_DRAGS; i++) {
        if (!point_is_near(touch_map_affine(&calibration->map, calibration->drags[i]), fit_drag_place(i),
                           TOUCH_STEP_PX)) {
            return false;
        }
    }
    return true;
}

// A circular filter of a quarter, a half and a quarter.
static void smooth_ring(point_t *out, const point_t *ring) {
    for (int i = 0; i < TOUCH_SECTORS; i++) {
        point_t sides = point_add(ring[(i + TOUCH_SECTORS - 1) % TOUCH_SECTORS], 1, ring[(i + 1) % TOUCH_SECTORS]);
        out[i] = point_add(point_add((point_t){0, 0}, 0.25F, sides), 0.5F, ring[i]);
    }
}

static float middle_of(float a, float b, float c) {
    float low = a < b ? a : b;
    float high = a < b ? b : a;
    if (c < low) {
        return low;
    }
    return c < high ? c : high;
}

uint64_t fit_residuals(calibration_t *calibration) {
    const point_t *taps = calibration->taps;
    point_t *residuals = calibration->map.residuals;
    residuals[0] = (point_t){middle_of(taps[0].x, taps[1].x, taps[2].x), middle_of(taps[0].y, taps[1].y, taps[2].y)};
    for (int ring = 0; ring < TOUCH_RINGS; ring++) {
        smooth_ring(&residuals[touch_node(ring, 0)], &taps[CENTRE_TAPS + ring * TOUCH_SECTORS]);
    }
    point_t *outer = &residuals[touch_node(TOUCH_RINGS - 1, 0)];
    point_t both[TOUCH_SECTORS];
    smooth_ring(both, calibration->laps);
    for (int i = 0; i < TOUCH_SECTORS; i++) {
        both[i] = (point_t){(both[i].x + outer[i].x) / 2, (both[i].y + outer[i].y) / 2};
    }
    smooth_ring(outer, both);

    // A slip makes its innocent neighbours offend, so slips are mended first.
    uint64_t offenders = touch_map_offenders(&calibration->map);
    uint64_t slips = 0;
    uint64_t targets = 0;
    for (int target = 0; target < CALIBRATION_TAPS; target++) {
        slips |= (uint64_t)!point_is_near(taps[target], (point_t){0, 0}, SLIP_PX) << target;
        targets |= (offenders >> fit_target_node(target) & 1) << target;
    }
    return slips != 0 ? slips : targets;
}

float calibration_error(const calibration_t *calibration) {
    float sum = 0;
    for (int target = 0; target < CALIBRATION_TAPS; target++) {
        point_t miss = point_add(calibration->taps[target], -1, calibration->map.residuals[fit_target_node(target)]);
        sum += point_polar(point_add(touch_node_place(0), 1, miss)).radius;
    }
    return sum / CALIBRATION_TAPS;
}
