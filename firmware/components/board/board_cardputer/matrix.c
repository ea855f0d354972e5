// Three pins choose one of eight lines through a 74HC138, and a pressed key pulls its input low.
#include "chip.h"
#include "esp_rom_sys.h"
#include "internal.h"
#include "keyboard.h"
#include "pins.h"

#define SETTLE_US 10

static const gpio_num_t selectors[] = {GPIO_NUM_8, GPIO_NUM_9, GPIO_NUM_11};
static const gpio_num_t inputs[KEYBOARD_INPUTS] = {GPIO_NUM_13, GPIO_NUM_15, GPIO_NUM_3, GPIO_NUM_4,
                                                   GPIO_NUM_5,  GPIO_NUM_6,  GPIO_NUM_7};

static keyboard_t keyboard;

void matrix_start(void) {
    for (size_t i = 0; i < CHIP_COUNT(selectors); i++) {
        pin_drive(selectors[i], false);
    }
    for (size_t i = 0; i < CHIP_COUNT(inputs); i++) {
        pin_pull_up(inputs[i]);
    }
}

static uint8_t read_line(unsigned line) {
    for (size_t i = 0; i < CHIP_COUNT(selectors); i++) {
        gpio_set_level(selectors[i], line >> i & 1);
    }
    esp_rom_delay_us(SETTLE_US);
    uint8_t low = 0;
    for (size_t i = 0; i < CHIP_COUNT(inputs); i++) {
        low |= (uint8_t)(pin_is_low(inputs[i]) << i);
    }
    return low;
}

board_key_t matrix_read(void) {
    uint8_t lines[KEYBOARD_LINES];
    for (unsigned line = 0; line < KEYBOARD_LINES; line++) {
        lines[line] = read_line(line);
    }
    return keyboard_scan(&keyboard, lines);
}
