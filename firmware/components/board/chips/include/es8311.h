// ES8311, the audio codec, as an I2S slave: 16 kHz, 16 bits, Philips format, with the sound in the left slot.
#pragma once

#include "chip.h"

typedef enum {
    ES8311_FROM_MCLK, // 256 times the sample rate
    ES8311_FROM_BCLK, // 32 times, on a board with no MCLK wire
} es8311_clock_t;

// Turns on both directions, and returns NULL or what went wrong. The I2S clocks must be running, and must go on
// running: the microphone takes a second to settle each time the codec starts.
const char *es8311_start(const chip_bus_t *bus, es8311_clock_t clock);
