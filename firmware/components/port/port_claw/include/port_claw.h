// The resident agent's port to ESP-IDF: its task, files, HTTP, clock and pins.
// docs/contributing/firmware.md describes it.
#pragma once

#include "app.h"

typedef struct {
    const char *version;
    uint32_t (*millis)(void *context); // the dial's own clock
    void (*wake_dial)(void *context);
} port_claw_options_t;

// Makes the agent a source of the dial, and starts its task. Call it once, on the dial's task, after app_init.
void port_claw_start(app_t *app, const port_claw_options_t *options);
