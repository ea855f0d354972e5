// The one WS2812, on the processor's module. On a Stamp-S3A it is powered by the backlight's pin, and PWM there would
// reset it 256 times a second. So the backlight is at full brightness while the LED is lit.
#include "bus.h"
#include "driver/gpio.h"
#include "internal.h"
#include "led_strip.h"
#include "st7789.h"

#define POWER_UP_MS 10 // more than two periods of the PWM

static led_strip_handle_t strip;
static bool running;

void led_start(void) {
    const led_strip_config_t config = {.strip_gpio_num = GPIO_NUM_21, .max_leds = 1, .led_model = LED_MODEL_WS2812};
    const led_strip_rmt_config_t defaults = {0};
    // It keeps its colour through a reset.
    running = led_strip_new_rmt_device(&config, &defaults, &strip) == ESP_OK && led_strip_clear(strip) == ESP_OK;
}

bool led_set(uint8_t red, uint8_t green, uint8_t blue) {
    static bool lit;
    if (!lit) {
        st7789_hold_backlight(true);
        bus.wait(POWER_UP_MS);
    }
    bool sent =
        running && led_strip_set_pixel(strip, 0, red, green, blue) == ESP_OK && led_strip_refresh(strip) == ESP_OK;
    lit = sent && (red | green | blue) != 0;
    st7789_hold_backlight(lit);
    return sent;
}

void led_report(board_reporter_t report) {
    report("led", running ? NULL : "ESP-IDF could not start RMT");
}
