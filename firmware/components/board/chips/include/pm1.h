// M5PM1, the power chip of the Stopwatch and the StickS3. Its pins are numbered 0 to 4.
#pragma once

#include "battery.h"
#include "chip.h"

typedef struct {
    chip_t chip;
    uint8_t charger_pin; // low while charging
    battery_t battery;
    chip_fault_t fault, battery_fault;
} pm1_t;

// Wakes the chip, stops its watchdog, and turns on the charger and the 3.3 V rails. If the board has a clock, its rail
// will outlast a power-off. Grove's 5 V goes off. The power button's reset and download mode are enabled, since the
// factory firmware disables the reset and the chip remembers that.
void pm1_start(pm1_t *pm1, const chip_bus_t *bus, uint8_t charger_pin, bool has_clock);

// Makes one of pins 0 to 3 a push-pull output, with no glitch.
bool pm1_make_output(const pm1_t *pm1, uint8_t pin, bool high);
bool pm1_set_pin(const pm1_t *pm1, uint8_t pin, bool high);

// Turns on Grove's 5 V and waits for a sensor to start. The pin can also be an input, so if it already has power,
// nothing is switched.
bool pm1_power_grove(const pm1_t *pm1);

// Samples the battery. Call it every second.
board_battery_t pm1_read_battery(pm1_t *pm1);

// Cuts the power, the ESP32's included. It returns only if the power is still on a second later.
void pm1_power_off(const pm1_t *pm1);

// Reports the parts "power" and "battery".
void pm1_report(const pm1_t *pm1, board_reporter_t report);
