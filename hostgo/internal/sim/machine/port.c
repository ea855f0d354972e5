#include "port.h"

#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"

static void port_send(void *context, const void *bytes, size_t size) {
    port_t *port = context;
    if (port->output_size + size > port->output_capacity) {
        port->output_capacity = 2 * (port->output_size + size);
        uint8_t *grown = realloc(port->output, port->output_capacity);
        if (grown == NULL) {
            abort();
        }
        port->output = grown;
    }
    if (size > 0) {
        memcpy(port->output + port->output_size, bytes, size);
        port->output_size += size;
    }
}

static bool port_present(void *context, const scene_t *scene) {
    port_t *port = context;
    port->machine.scene = *scene;
    port->machine.screen = port->machine.app.dial.screen;
    port->presented++;
    return true;
}

static void port_light(void *context, uint8_t percent) {
    port_t *port = context;
    port->machine.light = percent;
}

static void port_cue(void *context, app_cue_t cue) {
    port_t *port = context;
    if (port->cue_count < sizeof port->cues) {
        port->cues[port->cue_count++] = (uint8_t)cue;
    }
}

static void port_tone(void *context, uint16_t hz) {
    ((port_t *)context)->machine.tone = hz;
}

static void port_listen(void *context, bool on) {
    port_t *port = context;
    port->machine.listening = on;
}

static size_t port_load(void *context, const char *key, void *value, size_t capacity) {
    const port_t *port = context;
    return flashLoad(port->flash, (char *)key, value, capacity);
}

static bool port_save(void *context, const char *key, const void *value, size_t size) {
    const port_t *port = context;
    return flashSave(port->flash, (char *)key, (void *)value, size);
}

// Every network takes a virtual dial, so the password is not kept.
static bool port_join(void *context, const char *ssid, const char *pass) {
    port_t *port = context;
    utf8_copy(port->joining, sizeof port->joining, span_of(ssid));
    return true;
}

static uint8_t *port_lend(void *context, bool wanted) {
    return wanted ? ((port_t *)context)->sound : NULL;
}

uint32_t port_tick(port_t *port, uint32_t now) {
    if (port->joining[0] != '\0') {
        exchange_network(port->exchange, EXCHANGE_JOINED, port->joining, port->ip);
        port->joining[0] = '\0';
    }
    return app_tick(&port->machine.app, now);
}

static void port_append(void *end, const void *bytes, size_t size) {
    memcpy(*(char **)end, bytes, size);
    *(char **)end += size;
}

void port_reply(port_t *port, exchange_call_t *call, char *out) {
    exchange_reply(port->exchange, call, (sink_t){port_append, (void *)&out});
}

void port_boot(port_t *port, uint32_t now) {
    const app_port_t callbacks = {
        .context = port,
        .version = port->version,
        .hardware = port->hardware,
        .mac = port->mac,
        .form = port->form,
        .window = port->window,
        .send = port_send,
        .present = port_present,
        .light = port_light,
        .cue = port_cue,
        .tone = port_tone,
        .listen = port_listen,
        .load = port_load,
        .save = port_save,
    };
    memset(&port->machine, 0, sizeof port->machine);
    app_init(&port->machine.app, &callbacks, now);
    port->boots++;
    if (port->exchange != NULL) {
        exchange_attach(port->exchange, &port->machine.app,
                        &(exchange_port_t){port, port->certificate, port->tcp_port, port_join, port_lend});
        exchange_network(port->exchange, EXCHANGE_JOINED, "virtual", port->ip);
    }
}

void port_paint(const scene_surface_t *surface, uint16_t *pixels) {
    for (int i = 0; i < surface->width * surface->height; i++) {
        pixels[i] = scene_surface_pixel(surface, i % surface->width, i / surface->width);
    }
}
