// The model catalogue: models.json, or the user's file in its place. It suggests models and restricts none.
#pragma once

#include "claw/model_state.h"

#define CLAW_CATALOGUE CLAW_HOME "/models.json"

// Returns how the model is told to think.
claw_thinker_t claw_catalogue_thinker(claw_t *claw, const claw_target_t *target);

bool claw_catalogue_command(claw_t *claw, span_t rest, sink_t out, sink_t why);
