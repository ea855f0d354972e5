#include "guard.h"

// The stored value is a version and a count.
#define KEY "radiostarts"
enum { STORED_VERSION = 1, MOST_STARTS = 2, GAVE_UP = MOST_STARTS + 1 };

static uint8_t load_count(const app_port_t *port) {
    uint8_t stored[2];
    bool found = port->load(port->context, KEY, stored, sizeof stored) == sizeof stored;
    return found && stored[0] == STORED_VERSION ? stored[1] : 0;
}

static void save_count(const app_port_t *port, uint8_t count) {
    const uint8_t stored[] = {STORED_VERSION, count};
    if (count != load_count(port)) {
        (void)port->save(port->context, KEY, stored, sizeof stored); // The port logs a failure.
    }
}

bool guard_allows_radio(const app_port_t *port, guard_boot_t boot) {
    uint8_t count = load_count(port);
    // Opening the port may restart a board, so a wanted restart must not bring a crashing radio back.
    if (boot == (count >= GAVE_UP ? GUARD_BOOT_POWER : GUARD_BOOT_WANTED)) {
        count = 0;
    }
    save_count(port, count >= MOST_STARTS ? GAVE_UP : count);
    return count < MOST_STARTS;
}

void guard_count_start(const app_port_t *port) {
    save_count(port, (uint8_t)(load_count(port) + 1));
}

void guard_clear(const app_port_t *port) {
    save_count(port, 0);
}
