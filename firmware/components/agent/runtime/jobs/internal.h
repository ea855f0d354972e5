#pragma once

#include "runtime/module.h"

// Returns false after telling the call's result what the tool takes.
bool claw_arguments_check(claw_call_t *call);
