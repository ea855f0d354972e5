// The shell on the device's own glass: a terminal where there is a keyboard, and pictures anywhere.
#pragma once

#include "shell/gfx.h"
#include "shell/state.h"
#include "shell/vt.h"

typedef struct {
    shell_terminal_t terminal;
    vt_t vt;
} screen_console_t;

typedef struct {
    shell_t *shell;
    screen_console_t *console; // NULL without a keyboard

    // Both tasks touch these, under the agent's lock.
    gfx_t *gfx;
    bool typed_for;         // the picture's command came from the console
    bool dismissed;         // until the next picture
    uint32_t posted, drawn; // frames
    uint32_t dismissed_at;

    uint32_t shown_at; // the agent's task's

    // The dial's task's.
    scene_surface_t picture; // of no width if there is none
    bool picture_is_typed_for;
    bool console_wanted;
} screen_t;

// Name the first among claw_init's more_modules, and make the second an extension whose context is the screen.
extern const claw_module_t screen_module;
extern const shell_command_t screen_commands[];

// Call it after shell_init. The console starts as zeroes, or is NULL.
void screen_init(screen_t *screen, shell_t *shell, screen_console_t *console);
