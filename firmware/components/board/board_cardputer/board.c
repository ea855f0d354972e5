// The M5Stack Cardputer and Cardputer ADV, which differ in keyboard and sound. docs/boards.md describes them.
#include "board.h"

#include "bus.h"
#include "internal.h"
#include "lcd.h"
#include "pins.h"
#include "samples.h"
#include "sound.h"
#include "st7789.h"
#include "tca8418.h"

#define PIN_BUTTON GPIO_NUM_0
#define PIN_SDA GPIO_NUM_8
#define PIN_SCL GPIO_NUM_9
#define PIN_WS GPIO_NUM_43 // also the clock of the first model's PDM microphone
#define PIN_MICROPHONE GPIO_NUM_46

static const st7789_pins_t panel_pins = {
    .mosi = GPIO_NUM_35,
    .sck = GPIO_NUM_36,
    .cs = GPIO_NUM_37,
    .dc = GPIO_NUM_34,
    .reset = GPIO_NUM_33,
    .backlight = GPIO_NUM_38,
};

static const sound_pins_t sound_pins = {
    .mclk = GPIO_NUM_NC, .bclk = GPIO_NUM_41, .ws = PIN_WS, .out = GPIO_NUM_42, .in = PIN_MICROPHONE};

static bool is_adv;
static tca8418_t adv_keys;
static int32_t pdm_offset;

board_info_t board_info = {
    .hardware = "m5stack-cardputer",
    .width = ST7789_WIDTH,
    .height = ST7789_HEIGHT,
    .has_keyboard = true,
    .free_pins = 1ULL << 1 | 1ULL << 2, // Grove
    .set_led = led_set,
    .mount_card = microsd_mount,
};

// Only the ADV has I2C pull-ups, which outpull the ESP32's pull-down. The data line is no guide, since a chip that was
// sending when the ESP32 was reset still holds it low.
static bool clock_line_is_pulled_up(void) {
    gpio_config(&(gpio_config_t){
        .pin_bit_mask = BIT64(PIN_SCL), .mode = GPIO_MODE_INPUT, .pull_down_en = GPIO_PULLDOWN_ENABLE});
    bus.wait(1);
    bool high = !pin_is_low(PIN_SCL);
    gpio_pulldown_dis(PIN_SCL);
    return high;
}

void board_start(void) {
    is_adv = clock_line_is_pulled_up();
    pin_pull_up(PIN_BUTTON);
    st7789_start(panel_pins);
    battery_adc_start();
    led_start();
    if (is_adv) {
        bus_start(PIN_SDA, PIN_SCL);
        tca8418_start(&adv_keys, &bus);
        sound_start_codec(sound_pins);
    } else {
        matrix_start();
        pin_drive(sound_pins.bclk, false); // The amplifier sleeps while it has no clock.
    }
}

void board_report(board_reporter_t report) {
    if (is_adv) {
        bus_report(report);
    }
    report(is_adv ? "keyboard-adv" : "keyboard-matrix", adv_keys.fault);
    lcd_report(report);
    battery_adc_report(report);
    sound_report(report);
    led_report(report);
    microsd_report(report);
}

void board_light(uint8_t percent) {
    st7789_light(percent);
}

board_input_t board_read_input(void) {
    board_input_t input = is_adv ? tca8418_read(&adv_keys) : (board_input_t){.key = matrix_read()};
    input.pushed[0] = pin_is_low(PIN_BUTTON);
    return input;
}

void board_cue(bool question) {
    (void)question; // There is no motor.
    if (is_adv) {
        sound_beep();
        return;
    }
    sound_open_amplifier(sound_pins);
    sound_beep();
    sound_close();
}

void board_play(board_tune_t tune) {
    if (is_adv) {
        sound_play(tune);
        return;
    }
    sound_open_amplifier(sound_pins);
    sound_play(tune);
    sound_close();
}

void board_listen(bool on) {
    if (on && !is_adv) {
        sound_open_pdm(PIN_WS, PIN_MICROPHONE);
    }
    sound_listen(on);
    if (!on && !is_adv) {
        sound_close();
    }
}

size_t board_read_microphone(int16_t *samples, size_t count) {
    count = sound_read(samples, count);
    if (!is_adv) {
        samples_boost(&pdm_offset, samples, count);
    }
    return count;
}
