// RX8130CE, the Stopwatch's clock. It is kept in UTC, and counts the years 2000 to 2099.
#pragma once

#include "chip.h"

// Turns on the backup supply, and turns off the timer and the interrupts.
bool rx8130_start(chip_t *chip, const chip_bus_t *bus);

// Also returns false if the clock lost power, was left half set, or holds no real date.
bool rx8130_read(const chip_t *chip, uint32_t *unix_seconds);

// Also returns false for a time outside its years. After a failure the clock reads as it would have, or not at all.
bool rx8130_set(const chip_t *chip, uint32_t unix_seconds);
