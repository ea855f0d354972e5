#include "pins.h"

// These calls fail only for a pin that the chip does not have, and ESP-IDF logs that.

void pin_drive(gpio_num_t pin, bool high) {
    gpio_set_level(pin, high);
    gpio_config(&(gpio_config_t){.pin_bit_mask = BIT64(pin), .mode = GPIO_MODE_OUTPUT});
}

void pin_pull_up(gpio_num_t pin) {
    gpio_config(
        &(gpio_config_t){.pin_bit_mask = BIT64(pin), .mode = GPIO_MODE_INPUT, .pull_up_en = GPIO_PULLUP_ENABLE});
}

bool pin_is_low(gpio_num_t pin) {
    return gpio_get_level(pin) == 0;
}
