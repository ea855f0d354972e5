// The backends, and the settings that choose among them.
#pragma once

#include "claw/model.h"
#include "claw/model_state.h"

struct claw_backend {
    const char *name;
    const claw_api_t *api; // unless the URL shows another of the same provider
    const char *url;       // where the provider serves it, or NULL if the user does; {model} is filled in
    const char *limit;     // what Chat Completions' limit on tokens is called here
    bool nests_reasoning;  // it takes the effort as OpenRouter does
};

// Returns the backend with this name, or NULL.
const claw_backend_t *claw_backend(const char *name);

// Returns the chosen backend, or NULL after saying that the setting names none.
const claw_backend_t *claw_chosen_backend(claw_t *claw, sink_t why);

// Reads a backend's setting, such as "model". Returns false if it is empty.
bool claw_backend_setting(claw_t *claw, const claw_backend_t *backend, const char *name, char out[CLAW_VALUE_BYTES]);

// Reads the settings, or returns false after saying what to set.
bool claw_target_load(claw_t *claw, claw_target_t *target, sink_t why);
