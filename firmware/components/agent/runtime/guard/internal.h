#pragma once

#include "runtime/module.h"

enum { GUARD_DENIED, GUARD_UNANSWERED };

extern const claw_text_t claw_guard_texts[];

// Reads a list such as "1, 2", "all" or "none". Returns false if it is not one.
bool claw_parse_pins(const char *list, uint64_t *pins);
