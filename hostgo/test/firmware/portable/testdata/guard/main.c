// Plays boots of a board with a stored network, and prints for each whether its radio starts. An argument is how the
// boot came about (power, wanted or crash), or "settle" for a start that has lasted.
#include <stdio.h>
#include <string.h>

#include "../../../../../../firmware/components/port/port_wifi/guard.h"

static char stored[8];
static size_t stored_size;

static size_t load(void *context, const char *key, void *value, size_t capacity) {
    (void)context, (void)key;
    size_t size = stored_size <= capacity ? stored_size : 0;
    memcpy(value, stored, size);
    return size;
}

static bool save(void *context, const char *key, const void *value, size_t size) {
    (void)context, (void)key;
    memcpy(stored, value, size);
    stored_size = size;
    return true;
}

int main(int count, char **arguments) {
    const app_port_t port = {.load = load, .save = save};
    for (int i = 1; i < count; i++) {
        char kind = arguments[i][0];
        guard_boot_t restart = kind == 'w' ? GUARD_BOOT_WANTED : GUARD_BOOT_CRASH;
        if (kind == 's') {
            guard_clear(&port);
        } else if (guard_allows_radio(&port, kind == 'p' ? GUARD_BOOT_POWER : restart)) {
            guard_count_start(&port);
            printf("on ");
        } else {
            printf("off ");
        }
    }
    return 0;
}
