// The shell, as a port sees it. It is a module of the resident agent, whose task runs every command, one at a time.
#pragma once

#include "shell/state.h"

// Name this among claw_init's more_modules.
extern const claw_module_t shell_module;

// Call it after claw_init. It keeps a copy of the port. extensions is NULL, or stays in place and ends with all zeroes.
void shell_init(shell_t *shell, claw_t *claw, const shell_port_t *port, const shell_extension_t *extensions);

// Gives back what open sessions have borrowed, once neither task will run the shell again.
void shell_finish(shell_t *shell);
