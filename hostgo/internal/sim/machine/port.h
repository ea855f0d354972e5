// The port that Go drives. What the firmware does is noted here for Go to collect, because a call from C back into Go
// costs far more than the firmware's own work. Only the flash, which is seldom used, calls back.
#pragma once

#include "app.h"
#include "exchange.h"

// The firmware and the peripherals that it has set.
typedef struct {
    app_t app;
    scene_t scene;        // as last presented
    dial_screen_t screen; // that scene's
    uint8_t light;
    bool listening;
    uint16_t tone;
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
    dial_form_t form;
    uint16_t window;
    uintptr_t flash; // a cgo.Handle
    uint32_t boots;

    exchange_t *exchange; // NULL with no radio
    char *certificate;
    uint8_t sound[EXCHANGE_SOUND_BYTES];
    char *ip;
    uint16_t tcp_port;
    char joining[LIMIT_SSID_BYTES + 1]; // a network that the next tick joins
} port_t;

// Starts the firmware with its memory and peripherals cleared.
void port_boot(port_t *port, uint32_t now);

// Writes all of a surface's pixels, so that Go need not call C for each.
void port_paint(const scene_surface_t *surface, uint16_t *pixels);

uint32_t port_tick(port_t *port, uint32_t now);

// Writes a reply where there is room for it.
void port_reply(port_t *port, exchange_call_t *call, char *out);
