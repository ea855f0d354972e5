// Keeps a radio that crashes or browns out from taking USB down with it, by counting starts in storage.
// It needs no ESP-IDF, so it is tested on the host.
#pragma once

#include "app_port.h"

// A start has succeeded once the board has run for this long after it.
#define GUARD_SETTLE_MS 60000

typedef enum {
    GUARD_BOOT_POWER,  // the power came on, which may also follow a deep brownout
    GUARD_BOOT_WANTED, // a computer or the firmware asked for the restart
    GUARD_BOOT_CRASH,
} guard_boot_t;

// Call it once a boot. Returns false after two starts in a row that did not settle, and from then on until the power
// has been off or guard_clear is called.
bool guard_allows_radio(const app_port_t *port, guard_boot_t boot);

// Call it before the radio starts.
void guard_count_start(const app_port_t *port);

// Call it when a start has settled.
void guard_clear(const app_port_t *port);
