// Asking the person, on the dial's card and on the running job's channel at once.
#pragma once

#include "card.h"
#include "runtime/job.h"

// Answered cards that no hub has yet recorded, a line each: "SERIAL TIME allow|deny|pick TEXT".
#define CLAW_DECISIONS CLAW_HOME "/decisions.txt"

// A card that is being written. It takes the memory of a model call, so there is only one.
typedef struct {
    claw_t *claw;
    text_buffer_t text;
    size_t record; // where the last record's text starts
    uint8_t options;
    span_t subject; // for the record of decisions: a path, a host or a name, and never any content
} claw_card_t;

void claw_card_begin(claw_t *claw, claw_card_t *card);

// Starts a record, and returns the sink for its text.
sink_t claw_card_add(claw_card_t *card, char tag);

// Shows a card of one question and waits. CLAW_OK sets *choice. Anything else has been explained to why.
claw_status_t claw_card_ask(claw_card_t *card, int *choice, sink_t why);

// Is claw_approve for a card of the caller's own.
claw_status_t claw_card_approve(claw_card_t *card, sink_t why);

// Asks even if the job is a command that the person typed.
claw_status_t claw_card_confirm(claw_card_t *card, sink_t why);
