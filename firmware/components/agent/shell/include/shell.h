// The shell, as a port sees it. It is a part of the resident agent, whose task runs every command, one at a time.
#pragma once

#include "shell/state.h"

// Name this among claw_init's more_parts.
extern const claw_part_t shell_part;

// Call it after claw_init. It keeps a copy of the port. wings is NULL, or stays in place and ends with all zeroes.
void shell_init(shell_t *shell, claw_t *claw, const shell_port_t *port, const shell_wing_t *wings);

// Gives back what open sessions have borrowed, once neither task will run the shell again.
void shell_finish(shell_t *shell);
