// The M5Stack StickS3 as its I2C bus sees it: the power chip's pins switch the other parts.
#pragma once

#include "pm1.h"

typedef struct {
    pm1_t power;
    chip_fault_t rail_fault, amplifier_fault;
} sticks3_t;

// Silences the amplifier and raises the rail of the panel and the codec, which are then ready to be set up.
void sticks3_start(sticks3_t *stick, const chip_bus_t *bus);

void sticks3_amplify(sticks3_t *stick, bool on);

// Takes the parts down and cuts the power. Put the panel to sleep first.
void sticks3_power_off(const sticks3_t *stick);

void sticks3_report(const sticks3_t *stick, board_reporter_t report);
