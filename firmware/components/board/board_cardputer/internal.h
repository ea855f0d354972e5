// The Cardputer's own parts. Each start function is called once, and each report function reports one part.
#pragma once

#include "board.h"

// matrix.c: the first Cardputer's keyboard. Its pins are the ADV's I2C bus, so know the model before starting it.
void matrix_start(void);
board_key_t matrix_read(void);

// battery_adc.c, which also implements board_read_battery.
void battery_adc_start(void);
void battery_adc_report(board_reporter_t report);

// led.c
void led_start(void);
bool led_set(uint8_t red, uint8_t green, uint8_t blue);
void led_report(board_reporter_t report);

// microsd.c, which reports only once it has been asked to mount.
bool microsd_mount(const char *path);
void microsd_report(board_reporter_t report);
