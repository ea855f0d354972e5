// The port that Go drives. What the firmware does is noted here for Go to collect, because a call from C back into Go
// costs far more than the firmware's own work. Only the flash, which is seldom used, calls back.
#pragma once

#include "app.h"

// The firmware and the peripherals that it has set. A copy is a snapshot.
typedef struct {
    app_t app;
    scene_t scene;        // as last presented
    dial_screen_t screen; // that scene's
    uint8_t light;
    bool listening;
} port_machine_t;

typedef struct {
    port_machine_t machine;
    uint32_t presented;
    uint8_t *output;
    size_t output_size;
    size_t output_capacity;
    uint8_t cues[16]; // app_cue_t
    size_t cue_count;

    char *version;
    char *hardware;
    char *mac;
    uint16_t window;
    uintptr_t flash; // a cgo.Handle
} port_t;

// Starts the firmware with its memory and peripherals cleared.
void port_boot(port_t *port, uint32_t now);
