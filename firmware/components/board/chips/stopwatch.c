#include "stopwatch.h"

#include <stdatomic.h>

#include "ioe1.h"
#include "rx8130.h"

// The expander's pins.
enum {
    REAR_MUX = IOE1_PIN(1), // It must stay low: high can cut the USB-C data lines.
    AUDIO_RAIL = IOE1_PIN(3),
    TOUCH_RUNS = IOE1_PIN(4), // low resets
    PANEL_RUNS = IOE1_PIN(5), // low resets
    PANEL_RAIL = IOE1_PIN(8),
    MOTOR = IOE1_PIN(9),
    AMPLIFIER = IOE1_PIN(10),

    RAILS = AUDIO_RAIL | PANEL_RAIL,
    RUNNING = RAILS | TOUCH_RUNS | PANEL_RUNS,
    OUTPUTS = RUNNING | REAR_MUX | MOTOR | AMPLIFIER,
};

enum {
    STOPWATCH_CHARGER_PIN = 2,
    STOPWATCH_SLOW_CHARGE_PIN = 3, // low charges at 425 mA; left floating, at 185
    SETTLE_MS = 50,
    RAIL_MS = 80,
    RAIL_TRIES = 10,
    RESET_MS = 10,
    AFTER_RESET_MS = 150,
    MOTOR_HZ = 5000,
    MOTOR_DUTY = 0xC00, // of 0xFFF
    BUZZ_MS = 150,
};

static bool latch(const stopwatch_t *watch, uint16_t pins) {
    return ioe1_write(&watch->expander, IOE1_LATCH, pins);
}

static void stop_motor(stopwatch_t *watch) {
    if (!ioe1_write(&watch->expander, IOE1_PWM_IO9, 0)) {
        watch->motor_may_run = true;
    }
}

// The latches come before the directions, so that no pin drives a stale level, and again after them, since the chip
// may ignore the latch of an input.
static bool set_up_pins(const stopwatch_t *watch) {
    const chip_t *expander = &watch->expander;
    return ioe1_write(expander, IOE1_PWM_IO8, 0) && ioe1_write(expander, IOE1_PWM_IO10, 0) && latch(watch, RUNNING) &&
           ioe1_write(expander, IOE1_OPEN_DRAIN, 0) && ioe1_write(expander, IOE1_DIRECTION, OUTPUTS) &&
           latch(watch, RUNNING) && ioe1_write(expander, IOE1_PWM_HZ, MOTOR_HZ);
}

static bool await_panel_rail(const stopwatch_t *watch) {
    for (int i = 0; i < RAIL_TRIES; i++) {
        watch->expander.bus->wait(RAIL_MS);
        if (ioe1_is_high(&watch->expander, PANEL_RAIL)) {
            return true;
        }
        latch(watch, RUNNING);
    }
    return false;
}

static bool reset_panel_and_touch(const stopwatch_t *watch) {
    bool held = latch(watch, RAILS);
    watch->expander.bus->wait(RESET_MS);
    bool released = latch(watch, RUNNING);
    watch->expander.bus->wait(AFTER_RESET_MS);
    return held && released;
}

// Returns NULL or what went wrong.
static const char *start_expander(stopwatch_t *watch, const chip_bus_t *bus) {
    bool found = ioe1_start(&watch->expander, bus);
    stop_motor(watch); // The expander outlives a crash in the middle of a buzz.
    if (!found) {
        return "no answer from the M5IOE1 at I2C address 4F or 6F; the panel, touch and sound depend on it";
    }
    if (!set_up_pins(watch)) {
        return "the M5IOE1 answered, then refused a setting";
    }
    bool rail_is_up = await_panel_rail(watch);
    if (!reset_panel_and_touch(watch)) {
        return "the M5IOE1 refused to reset the panel and touch";
    }
    return rail_is_up ? NULL : "IO8, the panel's rail, does not read high";
}

void stopwatch_start(stopwatch_t *watch, const chip_bus_t *bus) {
    *watch = (stopwatch_t){0};
    bus->wait(SETTLE_MS);
    pm1_start(&watch->power, bus, STOPWATCH_CHARGER_PIN, true);
    if (watch->power.fault == NULL && !pm1_make_output(&watch->power, STOPWATCH_SLOW_CHARGE_PIN, false)) {
        watch->power.fault = "the M5PM1 refused to set the charging current";
    }
    watch->expander_fault = start_expander(watch, bus);
    if (watch->expander_fault != NULL) {
        watch->amplifier_fault = "the M5IOE1, which switches it, has failed";
    }
    cst820_start(&watch->touch, bus);
    if (!rx8130_start(&watch->clock, bus)) {
        watch->clock_fault = "no answer from the RX8130 at I2C address 32";
    }
}

void stopwatch_amplify(stopwatch_t *watch, bool on) {
    bool done = latch(watch, on ? RUNNING | AMPLIFIER : RUNNING);
    if (on || !done) { // Turning it off must not hide that it would not turn on.
        watch->amplifier_fault = done ? NULL : "the M5IOE1 refused to switch it";
    }
}

void stopwatch_buzz(stopwatch_t *watch) {
    if (ioe1_write(&watch->expander, IOE1_PWM_IO9, IOE1_PWM_ON | MOTOR_DUTY)) {
        watch->expander.bus->wait(BUZZ_MS);
    }
    stop_motor(watch); // A write that was not acknowledged may still have arrived.
}

board_battery_t stopwatch_poll(stopwatch_t *watch) {
    if (atomic_exchange(&watch->motor_may_run, false)) {
        stop_motor(watch);
    }
    return pm1_read_battery(&watch->power);
}

void stopwatch_power_off(stopwatch_t *watch) {
    stop_motor(watch);
    latch(watch, RUNNING);
    latch(watch, RUNNING & ~AUDIO_RAIL);
    latch(watch, PANEL_RAIL);
    latch(watch, 0);
    pm1_power_off(&watch->power);
}

void stopwatch_report(const stopwatch_t *watch, board_reporter_t report) {
    pm1_report(&watch->power, report);
    report("expander", watch->expander_fault);
    report("touch", watch->touch.fault);
    report("clock", watch->clock_fault);
    report("motor", watch->motor_may_run ? "the M5IOE1 has not acknowledged the order to stop" : NULL);
    report("amplifier", watch->amplifier_fault);
}
