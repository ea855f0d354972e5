#include "sticks3.h"

enum { STICK_CHARGER_PIN = 0, STICK_RAIL_PIN = 2, STICK_AMPLIFIER_PIN = 3, STICK_RAIL_MS = 100 };

#define PIN_REFUSED "the M5PM1 refused to switch it"

void sticks3_start(sticks3_t *stick, const chip_bus_t *bus) {
    pm1_start(&stick->power, bus, STICK_CHARGER_PIN, false);
    stick->amplifier_fault = pm1_make_output(&stick->power, STICK_AMPLIFIER_PIN, false) ? NULL : PIN_REFUSED;
    stick->rail_fault = pm1_make_output(&stick->power, STICK_RAIL_PIN, true) ? NULL : PIN_REFUSED;
    bus->wait(STICK_RAIL_MS);
}

void sticks3_amplify(sticks3_t *stick, bool on) {
    if (!pm1_set_pin(&stick->power, STICK_AMPLIFIER_PIN, on)) {
        stick->amplifier_fault = PIN_REFUSED;
    }
}

void sticks3_power_off(const sticks3_t *stick) {
    pm1_set_pin(&stick->power, STICK_AMPLIFIER_PIN, false);
    pm1_set_pin(&stick->power, STICK_RAIL_PIN, false);
    pm1_power_off(&stick->power);
}

void sticks3_report(const sticks3_t *stick, board_reporter_t report) {
    pm1_report(&stick->power, report);
    report("rail", stick->rail_fault);
    report("amplifier", stick->amplifier_fault);
}
