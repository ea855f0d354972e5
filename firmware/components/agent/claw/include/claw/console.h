// The channel to the computer, as the agent's task sees it.
#pragma once

#include "runtime/status.h"

// Gives an attached hub the answered cards that it has yet to record.
void claw_console_send_decisions(claw_t *claw);
