#include "shell_port.h"

#include <stdlib.h>
#include <string.h>

#include "_cgo_export.h"

// Go's codec needs none of the arena. It leases this much so that it is refused when a board's would be.
#define CODEC_BYTES ((size_t)40 * 1024)

const claw_module_t *const port_shell_modules[] = {&shell_module, &screen_module, NULL};

static size_t arena_room(void *context) {
    return ((port_shell_t *)context)->arena_bytes;
}

static void *arena_take(void *context, size_t size) {
    return malloc(size);
}

static void arena_give(void *context, void *bytes) {
    free(bytes);
}

static claw_status_t on_deflate(void *context, shell_codec_t *codec) {
    return shellDeflate(codec);
}

static claw_status_t on_inflate(void *context, shell_codec_t *codec) {
    return shellInflate(codec);
}

void port_shell_init(port_shell_t *port, claw_t *claw, size_t arena_bytes) {
    const shell_port_t callbacks = {
        .context = port,
        .arena_room = arena_room,
        .arena_take = arena_take,
        .arena_give = arena_give,
        .deflate_bytes = CODEC_BYTES,
        .inflate_bytes = CODEC_BYTES,
        .deflate = on_deflate,
        .inflate = on_inflate,
    };
    port->arena_bytes = arena_bytes;
    port->extensions[0] = (shell_extension_t){screen_commands, &port->screen};
    shell_init(&port->shell, claw, &callbacks, port->extensions);
    screen_init(&port->screen, &port->shell, &port->console);
}

void port_shell_add_extension(port_shell_t *port, shell_extension_t extension, const claw_module_t *module) {
    _Static_assert(sizeof port->modules > sizeof port_shell_modules, "there is room for one more module");
    memcpy(port->modules, port_shell_modules, sizeof port_shell_modules);
    port->modules[sizeof port_shell_modules / sizeof(void *) - 1] = module;
    port->shell.claw->more_modules = port->modules;
    port->extensions[1] = extension;
}

static uintptr_t handle_of(const port_shell_t *port) {
    return ((const port_claw_t *)port->shell.claw->port.context)->handle;
}

static bool on_scan(void *context, void (*found)(void *finder, const char *ssid, int rssi), void *finder) {
    return true;
}

static bool on_join(void *context, const char *ssid, const char *password) {
    return shellJoin(handle_of(context), (char *)ssid, (char *)password);
}

static bool on_stay_away(void *context, bool away) {
    return shellStayAway(handle_of(context), away);
}

void port_shell_add_station(port_shell_t *port) {
    static const shell_wifi_t station = {on_scan, on_join, on_stay_away};
    port->shell.port.wifi = &station;
}

size_t port_codec_read(shell_codec_t *codec, void *bytes, size_t capacity) {
    return codec->read(codec->context, bytes, capacity);
}

void port_codec_write(shell_codec_t *codec, const void *bytes, size_t size) {
    sink_put(codec->out, (span_t){bytes, size});
}
