// A lithium cell's charge, from its voltage alone: none of the boards has a fuel gauge. A zeroed battery_t is ready.
#pragma once

#include "board.h"

#define BATTERY_IMPLAUSIBLE "the reading is outside 2.5 to 5 V"

typedef struct {
    int32_t microvolts; // filtered; 0 before the first sample
    uint8_t flat_samples;
} battery_t;

// Takes one sample a second and returns the charge in percent, or -1 if no cell could have that voltage.
int8_t battery_sample(battery_t *battery, int millivolts, bool plugged);

// Tells whether the cell has been below empty, and unplugged, for so long that the board should turn itself off.
bool battery_is_flat(const battery_t *battery);
