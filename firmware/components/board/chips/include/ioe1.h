// M5IOE1, the Stopwatch's IO expander. Its registers come in 16-bit pairs, in which pin IOn is bit n - 1.
#pragma once

#include "chip.h"

#define IOE1_PIN(n) (1U << ((n)-1))

typedef enum {
    IOE1_DIRECTION = 0x03, // 1 is an output
    IOE1_LATCH = 0x05,
    IOE1_INPUT = 0x07,
    IOE1_OPEN_DRAIN = 0x13,
    IOE1_PWM_IO9 = 0x1B, // a 12-bit duty, and IOE1_PWM_ON, which takes the pin from its latch
    IOE1_PWM_IO8 = 0x1D,
    IOE1_PWM_IO10 = 0x21,
    IOE1_PWM_HZ = 0x25,
} ioe1_register_t;

enum { IOE1_PWM_ON = 0x8000 };

// Finds the chip at either of its addresses. If it is at neither, chip is left at the usual one.
bool ioe1_start(chip_t *chip, const chip_bus_t *bus);

bool ioe1_write(const chip_t *chip, ioe1_register_t reg, uint16_t value);

// Tells whether all these pins read high.
bool ioe1_is_high(const chip_t *chip, uint16_t pins);
