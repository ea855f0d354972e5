// The resident agent, as a port sees it. It has a task of its own, so the dial stays responsive during a turn.
#pragma once

#include "app.h"
#include "claw/state.h"

// Readies the memory and touches no file. It keeps a copy of the port. more_modules is NULL or ends with NULL.
// Returns the runtime, which every other call takes.
claw_t *claw_init(claw_state_t *state, const claw_port_t *port, const claw_module_t *const *more_modules);

// Makes the agent a source of the dial. Call it on the dial's task after each app_init.
void claw_attach(claw_t *claw, app_t *app);

// Does what is due and runs one job, without waiting for one. Returns the milliseconds within which to call again,
// which is zero after a job.
uint32_t claw_step(claw_t *claw);

// Is the agent's task: it steps and idles until claw_shut_down.
void claw_run(claw_t *claw);

// Stops the running job and makes claw_run return. It suits any task.
void claw_shut_down(claw_t *claw);
