// What a request asks of the model: how hard to think, and in how many tokens.
#pragma once

#include "failure.h"

bool claw_check_thinking(claw_t *claw, const char *value, sink_t why);
const char *claw_thinking_name(claw_thinking_t thinking);

// Fits the settings to what the catalogue knows of the model.
claw_plan_t claw_plan(claw_t *claw, const claw_target_t *target);

// After a refusal, gives up what was guessed about the model. Returns false if nothing is left to give up.
bool claw_plan_relax(claw_plan_t *plan, claw_saying_t refusal);
