// The guided measurement of a touch map: four drags, two laps of a ring, then taps on targets. It takes the
// controller's own coordinates, so it works however wrong the old map is.
#pragma once

#include "touch_map.h"

#define CALIBRATION_DRAGS 4
#define CALIBRATION_TAPS 51
#define CALIBRATION_LAP_SAMPLES 4
#define CALIBRATION_WINDOW 20

// A held finger is sampled this often, since a controller may report only changes.
#define CALIBRATION_SAMPLE_MS 16

typedef enum {
    CALIBRATION_OFF,
    CALIBRATION_DRAG,
    CALIBRATION_LAP,
    CALIBRATION_READY,
    CALIBRATION_TAP,
    CALIBRATION_DONE,
} calibration_stage_t;

// All zeroes is off.
typedef struct {
    calibration_stage_t stage;
    uint8_t step;  // which drag, lap or tap
    bool down;     // a contact that began in this step goes on
    bool caught;   // the step has what it needs, and ends when the finger lifts
    bool repeated; // the stage had to be taken again
    point_t start, last;
    uint32_t sampled_at;
    uint8_t window_size;
    int16_t window[2][CALIBRATION_WINDOW]; // by axis

    point_t drags[CALIBRATION_DRAGS];
    point_t lap_sums[TOUCH_SECTORS];
    uint8_t lap_counts[TOUCH_SECTORS];
    point_t laps[TOUCH_SECTORS];    // the mean residual of both laps
    point_t taps[CALIBRATION_TAPS]; // residuals, by target: three for the centre, then the rings' nodes
    uint64_t wanted;                // a bit for each target of this round
    touch_map_t map;
} calibration_t;

void calibration_begin(calibration_t *calibration);
void calibration_touch(calibration_t *calibration, point_t raw, bool down, uint32_t now);

// Samples a held finger. Call it every CALIBRATION_SAMPLE_MS after sampled_at while down is set.
void calibration_sample(calibration_t *calibration, uint32_t now);

// Asks for the last tap again.
void calibration_undo(calibration_t *calibration);

// Returns where the present drag or tap should land.
point_t calibration_target(const calibration_t *calibration);

// Returns the mean distance of the taps from their targets under the new map.
float calibration_error(const calibration_t *calibration);
