// What the port's files share. Each fills in its callbacks.
#pragma once

#include "shell/port.h"

void shell_codec_fill(shell_port_t *port);
void shell_radio_fill(shell_port_t *port);

// Returns how much of the heap a lease must leave free.
size_t shell_radio_reserve(void);
