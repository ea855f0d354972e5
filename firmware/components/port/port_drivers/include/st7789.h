// The ST7789 panel of the Cardputer and the StickS3, held sideways, on SPI2, and its backlight.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "driver/gpio.h"

enum { ST7789_WIDTH = 240, ST7789_HEIGHT = 135 };

typedef struct {
    gpio_num_t mosi, sck, cs, dc, reset, backlight;
} st7789_pins_t;

// Resets and sets up the panel, hands it to lcd.h, and leaves it black and dark.
void st7789_start(st7789_pins_t pins);

// This is board_light.
void st7789_light(uint8_t percent);

// Holds the backlight's pin high whatever the brightness, or lets it go.
void st7789_hold_backlight(bool hold);
