// The resident agent's port, all of which calls back into Go.
#pragma once

#include "claw.h"

// Readies the agent's memory. The handle is the cgo.Handle of its Go side.
void port_claw_init(claw_t *claw, uintptr_t handle, const char *version, const char *hardware, uint64_t pins);

bool port_claw_cancelled(const claw_request_t *request);
