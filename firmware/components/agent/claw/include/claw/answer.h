// The answer of the running job, for a channel that cannot hold all of it.
#pragma once

#include "runtime/file.h"

// Returns where the transcript will have the text that is arriving now, or zero if the job is not a turn.
uint32_t claw_answer_offset(claw_t *claw);

// Copies the text of the replies from there on. One that broke off is not among them. The transcript is left held, as
// by claw_hold.
claw_status_t claw_answer_copy(claw_t *claw, uint32_t offset, sink_t sink);
