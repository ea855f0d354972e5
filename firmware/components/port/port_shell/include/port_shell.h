// The shell's port to ESP-IDF: its arena, its codec and the radio.
#pragma once

#include "runtime/module.h"
#include "sdkconfig.h"

// What Lua adds to the agent's stack, for a script's nested calls.
#if CONFIG_AGENT_DIAL_LUA
#define PORT_LUA_NESTING 8192
#else
#define PORT_LUA_NESTING 0
#endif

// Give these to claw_init.
extern const claw_module_t *const port_shell_modules[];

// Call it after claw_init, before the agent's task starts.
void port_shell_start(claw_t *claw);
