// The board's own I2C bus, on port 0. Any task may use it.
#pragma once

#include "board.h"
#include "chip.h"
#include "driver/gpio.h"

// Every transfer on it fails until bus_start has succeeded.
extern const chip_bus_t bus;

void bus_start(gpio_num_t sda, gpio_num_t scl);

// Reports the part "i2c".
void bus_report(board_reporter_t report);
