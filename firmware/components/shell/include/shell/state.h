// The shell's memory. It is declared here so that a port can own it; only the shell reads or writes it.
#pragma once

#include "claw/part.h"
#include "shell/command.h"
#include "shell/port.h"

struct shell_terminal {
    shell_t *shell;
};

struct shell {
    claw_t *claw;
    shell_port_t port;
    const shell_wing_t *wings;
};
