// The resident agent's port, all of which calls back into Go.
#pragma once

#include "claw.h"

typedef struct {
    claw_state_t state;
    uintptr_t handle;    // the cgo.Handle of its Go side
    uintptr_t stack_top; // of the agent's task
    uint32_t stack_used;
} port_claw_t;

void port_claw_init(port_claw_t *host, const char *version, const char *hardware, uint64_t pins);
void port_claw_run(port_claw_t *host);

bool port_claw_cancelled(const claw_request_t *request);
