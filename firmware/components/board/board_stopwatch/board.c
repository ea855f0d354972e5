// The M5Stack Stopwatch. docs/stopwatch.md describes it.
#include "board.h"

#include "amoled.h"
#include "bus.h"
#include "esp_system.h"
#include "lcd.h"
#include "pins.h"
#include "rx8130.h"
#include "sound.h"
#include "stopwatch.h"

#define PIN_SDA GPIO_NUM_47
#define PIN_SCL GPIO_NUM_48
#define PIN_PUSHER_A GPIO_NUM_2
#define PIN_PUSHER_B GPIO_NUM_1
#define PIN_TOUCH_INTERRUPT GPIO_NUM_13

// The factory firmware switches this together with the expander's amplifier pin, though no schematic shows why.
#define PIN_AMPLIFIER GPIO_NUM_14

static const sound_pins_t sound_pins = {
    .mclk = GPIO_NUM_18, .bclk = GPIO_NUM_17, .ws = GPIO_NUM_15, .out = GPIO_NUM_21, .in = GPIO_NUM_16};

static stopwatch_t watch;
static bool panel_pulses;

static bool read_clock(uint32_t *unix_seconds) {
    return rx8130_read(&watch.clock, unix_seconds);
}

static bool set_clock(uint32_t unix_seconds) {
    return rx8130_set(&watch.clock, unix_seconds);
}

static bool power_grove(void) {
    return pm1_power_grove(&watch.power);
}

board_info_t board_info = {
    .hardware = "m5stack-stopwatch",
    .width = AMOLED_WIDTH,
    .height = AMOLED_HEIGHT,
    .has_touch = true,
    .free_pins = 0x1FFULL << 3, // 3 to 10 on the rear bus; 10 and 11 on Grove
    .grove_pins = 1ULL << 10 | 1ULL << 11,
    .power_grove = power_grove,
    .read_clock = read_clock,
    .set_clock = set_clock,
};

void board_start(void) {
    amoled_prepare();
    pin_drive(PIN_AMPLIFIER, false);
    pin_pull_up(PIN_TOUCH_INTERRUPT);
    pin_pull_up(PIN_PUSHER_A);
    pin_pull_up(PIN_PUSHER_B);
    bus_start(PIN_SDA, PIN_SCL);

    stopwatch_start(&watch, &bus);
    panel_pulses = amoled_start();
    if (!panel_pulses && watch.expander_fault != NULL) {
        lcd_fail("it shows no sign of life, and the expander that powers it has failed");
    }
    sound_start_codec(sound_pins);
}

void board_report(board_reporter_t report) {
    bus_report(report);
    stopwatch_report(&watch, report);
    lcd_report(report);
    report("tearing", panel_pulses ? NULL : "no pulse on GPIO38, which matters only if the panel is dark");
    sound_report(report);
}

board_input_t board_read_input(void) {
    board_input_t input = cst820_read(&watch.touch);
    if (input.lost) {
        LOG_HEALTH("AD_HARDWARE touch failed: %s", watch.touch.fault);
    }
    input.pushed[0] = pin_is_low(PIN_PUSHER_A);
    input.pushed[1] = pin_is_low(PIN_PUSHER_B);
    return input;
}

board_battery_t board_read_battery(void) {
    board_battery_t battery = stopwatch_poll(&watch);
    if (battery_is_flat(&watch.power.battery)) {
        gpio_set_level(PIN_AMPLIFIER, false);
        amoled_stop();
        stopwatch_power_off(&watch);
        esp_restart(); // The power is still on, so the parts have to come up again.
    }
    return battery;
}

static void amplify(bool on) {
    stopwatch_amplify(&watch, on);
    gpio_set_level(PIN_AMPLIFIER, on);
}

void board_cue(bool question) {
    if (question) {
        stopwatch_buzz(&watch);
    }
    amplify(true);
    sound_beep();
    amplify(false);
}

void board_play(board_tune_t tune) {
    amplify(true);
    sound_play(tune);
    amplify(false);
}

void board_listen(bool on) {
    sound_listen(on);
}

size_t board_read_microphone(int16_t *samples, size_t count) {
    return sound_read(samples, count);
}
