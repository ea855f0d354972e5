// The shell's port. The arena comes from the C heap, and the codec is Go's.
#pragma once

#include "claw.h"
#include "shell.h"
#include "shell/screen.h"

typedef struct {
    shell_t shell;
    shell_wing_t wings[3];
    screen_t screen;
    screen_console_t console;
    size_t arena_bytes;
    const claw_part_t *parts[4]; // port_shell_parts, and the added wing's
} port_shell_t;

// The parts that the agent has beside its standard ones.
extern const claw_part_t *const port_shell_parts[];

// Call it after claw_init.
void port_shell_init(port_shell_t *port, claw_t *claw, size_t arena_bytes);

// Adds one more wing, before the agent starts. Its part may be NULL.
void port_shell_add_wing(port_shell_t *port, shell_wing_t wing, const claw_part_t *part);

// Gives the wifi command the agent's Station.
void port_shell_add_station(port_shell_t *port);

size_t port_codec_read(shell_codec_t *codec, void *bytes, size_t capacity);
void port_codec_write(shell_codec_t *codec, const void *bytes, size_t size);
