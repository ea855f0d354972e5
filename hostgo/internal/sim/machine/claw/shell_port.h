// The shell's port. The arena comes from the C heap, and the codec is Go's.
#pragma once

#include "runtime/state.h"
#include "shell.h"
#include "shell/screen.h"

typedef struct {
    shell_t shell;
    shell_extension_t extensions[3];
    screen_t screen;
    screen_console_t console;
    size_t arena_bytes;
    const claw_module_t *modules[4]; // port_shell_modules, and the added extension's
} port_shell_t;

// The modules that the agent has beside its default ones.
extern const claw_module_t *const port_shell_modules[];

// Call it after claw_init.
void port_shell_init(port_shell_t *port, claw_t *claw, size_t arena_bytes);

// Adds one more extension, before the agent starts. Its module may be NULL.
void port_shell_add_extension(port_shell_t *port, shell_extension_t extension, const claw_module_t *module);

// Gives the wifi command the agent's Station.
void port_shell_add_station(port_shell_t *port);

size_t port_codec_read(shell_codec_t *codec, void *bytes, size_t capacity);
void port_codec_write(shell_codec_t *codec, const void *bytes, size_t size);
