// Plain GPIO, and the drivers' AD_ log lines.
#pragma once

#include "driver/gpio.h"
#include "esp_log.h"

// Logs a line as it is, since ESP_LOGI would put a level and a time before its AD_.
#define LOG_HEALTH(format, ...) esp_log_write(ESP_LOG_INFO, "board", format "\n", __VA_ARGS__)

// Makes a pin an output, with no glitch.
void pin_drive(gpio_num_t pin, bool high);

// Makes a pin an input that is pulled up.
void pin_pull_up(gpio_num_t pin);

bool pin_is_low(gpio_num_t pin);
