#pragma once

#include "runtime/module.h"

// Returns false after telling the call's result what the tool takes.
bool claw_arguments_check(claw_call_t *call);

// Replaces each credential in a line with stars. If the line was cut, it first drops any word that was cut short.
void claw_mask(claw_t *claw, char *text, bool cut);
