// Settings. Each module declares its own.
#pragma once

#include "print.h"
#include "runtime/status.h"

#define CLAW_VALUE_BYTES 256 // the longest value, with its terminator

// The name is not repeated, since it may be a key that was typed in the wrong place.
#define CLAW_NO_SETTING "There is no such setting. `agent-dial claw config show` lists them."

typedef enum {
    CLAW_SETTING_TEXT,
    CLAW_SETTING_NUMBER, // from least to most
    CLAW_SETTING_SWITCH, // "true" or "false"
    CLAW_SETTING_SECRET, // printable ASCII; kept in a file of its own and never shown
} claw_setting_kind_t;

typedef struct {
    const char *name;
    const char *default_value; // the value while none is set; NULL is empty
    const char *help;
    claw_setting_kind_t kind;
    int32_t least, most;
    // Optional. Returns false after saying what would work.
    bool (*check)(claw_t *claw, const char *value, sink_t why);
} claw_setting_t;

// Returns false if the value is empty or does not fit.
bool claw_config(claw_t *claw, const char *name, char *out, size_t capacity);
int32_t claw_config_number(claw_t *claw, const char *name);
bool claw_config_switch(claw_t *claw, const char *name);

// Returns a declared setting, or NULL.
const claw_setting_t *claw_setting(claw_t *claw, const char *name);

// Returns false, after saying why, if the stored settings cannot be read. Their default values would be no substitute:
// a key that is meant for one server could go to another.
bool claw_config_readable(claw_t *claw, sink_t why);

// Also returns false if a value that was edited by hand is one that claw_config_set would refuse.
bool claw_config_valid(claw_t *claw, sink_t why);

// Assigns a model and base_url that were set with no backend's name to the current backend. Call it once that backend
// has answered.
void claw_config_bind_to_backend(claw_t *claw);

// Checks and stores a value, then calls every module's configure. NULL restores the default value. A name with no dot
// that no module declares, such as "model", means the current backend's: "openai.model". Returns false after saying
// why.
bool claw_config_set(claw_t *claw, const char *name, const char *value, sink_t why);
