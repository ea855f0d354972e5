// The M5Stack Stopwatch as its I2C bus sees it: which chip does what, and in which order they come up and go down.
#pragma once

#include "cst820.h"
#include "pm1.h"

typedef struct {
    pm1_t power;
    chip_t expander, clock;
    cst820_t touch;
    _Atomic bool motor_may_run; // a stop was not acknowledged
    chip_fault_t expander_fault, amplifier_fault, clock_fault;
} stopwatch_t;

// Stops the motor, raises the rails, resets the panel and the touch controller, and starts touch and the clock. The
// panel and the codec are then ready to be set up. A part that fails is noted, and the others are still tried.
void stopwatch_start(stopwatch_t *watch, const chip_bus_t *bus);

// Turns the amplifier on or off. The audio rail stays up, since the codec misfires when it is cycled quickly.
void stopwatch_amplify(stopwatch_t *watch, bool on);

// Runs the motor for a moment, and returns when it has been told to stop.
void stopwatch_buzz(stopwatch_t *watch);

// Call this every second. It samples the battery, and tries again to stop a motor that may have been left running.
board_battery_t stopwatch_poll(stopwatch_t *watch);

// Takes the parts down in order and cuts the power. Put the panel to sleep first.
void stopwatch_power_off(stopwatch_t *watch);

void stopwatch_report(const stopwatch_t *watch, board_reporter_t report);
