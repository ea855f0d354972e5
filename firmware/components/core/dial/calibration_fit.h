// From a calibration's measurements to its map.
#pragma once

#include "calibration.h"

point_t fit_drag_place(int drag);
int fit_target_node(int target);

// Sorts the values.
float fit_median(int16_t *values, size_t count);

// Sets the affine part from the drags. Returns false if they cannot all have been on their dots.
bool fit_affine(calibration_t *calibration);

// Sets the residuals from the laps and taps. Returns a bit for each target that must be tapped again.
uint64_t fit_residuals(calibration_t *calibration);
