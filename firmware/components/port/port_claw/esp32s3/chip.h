// What the chip's files share.
#pragma once

#include "agent_port.h"

void agent_pins_fill(claw_port_t *port);
void agent_clock_fill(claw_port_t *port);

// Takes the time from the board's clock, if it has one that kept it.
void agent_clock_start(void);
