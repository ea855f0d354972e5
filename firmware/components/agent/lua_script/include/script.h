// Lua, as an extension of the shell and a module of the resident agent. docs/lua.md describes it.
#pragma once

#include "runtime/module.h"
#include "shell/command.h"

typedef struct {
    // How much of the C stack a script's nested calls may take, on top of what the agent's task needs without Lua.
    size_t nesting_bytes;
    bool (*set_led)(uint8_t red, uint8_t green, uint8_t blue); // NULL without an LED
    bool beeping;                                              // under the agent's lock; starts as false
    uint16_t tone;                                             // in Hz, under the same lock; starts as 0
} script_t;

// Name the commands in a shell_extension_t whose context is a script_t, and the module among claw_init's more_modules.
extern const shell_command_t script_commands[];
extern const claw_module_t script_module;
