// Texts that the user can replace with a file, /claw/texts/NAME.txt: the prompt, tool descriptions and messages.
#pragma once

#include "print.h"
#include "runtime/status.h"

typedef struct {
    const char *name;         // such as "model.bad_key"
    const char *default_text; // its only conversions are %s, %d and %%
} claw_text_t;

// Writes a text with its arguments filled in. A file whose conversions differ from the default text's is ignored.
void claw_say(claw_t *claw, sink_t sink, const claw_text_t *text, ...);

typedef enum { CLAW_TEXT_DEFAULT, CLAW_TEXT_REPLACED, CLAW_TEXT_REFUSED } claw_text_state_t;

claw_text_state_t claw_text_state(claw_t *claw, const claw_text_t *text);

// Writes the text that is in use, with its conversions left in.
void claw_text_show(claw_t *claw, sink_t sink, const claw_text_t *text);

// Stores a replacement, or removes it if the wording is empty. Returns CLAW_INVALID if the conversions differ.
claw_status_t claw_text_set(claw_t *claw, const claw_text_t *text, span_t wording);
