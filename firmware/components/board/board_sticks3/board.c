// The M5Stack StickS3. docs/boards.md describes it.
#include "board.h"

#include "bus.h"
#include "esp_system.h"
#include "lcd.h"
#include "pins.h"
#include "sound.h"
#include "st7789.h"
#include "sticks3.h"

#define PIN_SDA GPIO_NUM_47
#define PIN_SCL GPIO_NUM_48
#define PIN_BUTTON_A GPIO_NUM_11
#define PIN_BUTTON_B GPIO_NUM_12
#define GROVE_PINS (1ULL << 9 | 1ULL << 10)

static const st7789_pins_t panel_pins = {
    .mosi = GPIO_NUM_39,
    .sck = GPIO_NUM_40,
    .cs = GPIO_NUM_41,
    .dc = GPIO_NUM_45,
    .reset = GPIO_NUM_21,
    .backlight = GPIO_NUM_38,
};

static const sound_pins_t sound_pins = {
    .mclk = GPIO_NUM_18, .bclk = GPIO_NUM_17, .ws = GPIO_NUM_15, .out = GPIO_NUM_14, .in = GPIO_NUM_16};

static sticks3_t stick;

static bool power_grove(void) {
    return pm1_power_grove(&stick.power);
}

board_info_t board_info = {
    .hardware = "m5stack-sticks3",
    .width = ST7789_WIDTH,
    .height = ST7789_HEIGHT,
    .free_pins = GROVE_PINS,
    .grove_pins = GROVE_PINS,
    .power_grove = power_grove,
};

void board_start(void) {
    pin_pull_up(PIN_BUTTON_A);
    pin_pull_up(PIN_BUTTON_B);
    bus_start(PIN_SDA, PIN_SCL);
    sticks3_start(&stick, &bus);
    st7789_start(panel_pins);
    if (stick.rail_fault != NULL) {
        lcd_fail("its rail did not come up");
    }
    sound_start_codec(sound_pins);
}

void board_report(board_reporter_t report) {
    bus_report(report);
    sticks3_report(&stick, report);
    lcd_report(report);
    sound_report(report);
}

void board_light(uint8_t percent) {
    st7789_light(percent);
}

board_input_t board_read_input(void) {
    return (board_input_t){.pushed = {pin_is_low(PIN_BUTTON_A), pin_is_low(PIN_BUTTON_B)}};
}

board_battery_t board_read_battery(void) {
    board_battery_t battery = pm1_read_battery(&stick.power);
    if (battery_is_flat(&stick.power.battery)) {
        st7789_light(0);
        sticks3_power_off(&stick);
        esp_restart(); // The power is still on, so the parts have to come up again.
    }
    return battery;
}

void board_cue(bool question) {
    (void)question; // There is no motor.
    sticks3_amplify(&stick, true);
    sound_beep();
    sticks3_amplify(&stick, false);
}

void board_play(board_tune_t tune) {
    sticks3_amplify(&stick, true);
    sound_play(tune);
    sticks3_amplify(&stick, false);
}

void board_listen(bool on) {
    sound_listen(on);
}

size_t board_read_microphone(int16_t *samples, size_t count) {
    return sound_read(samples, count);
}
