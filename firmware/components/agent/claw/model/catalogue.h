// The model catalogue: models.json, or the user's file in its place. It suggests models and restricts none.
#pragma once

#include "claw/model_state.h"

#define CLAW_CATALOGUE CLAW_HOME "/models.json"

// Reports whether the model's thinking is asked for with a budget of tokens instead of an effort.
bool claw_catalogue_wants_budget(claw_t *claw, const claw_target_t *target);

bool claw_catalogue_command(claw_t *claw, span_t rest, sink_t out, sink_t why);
