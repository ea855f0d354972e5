// The scheduler, as a module. docs/claw-schedules.md describes them.
#pragma once

#include "runtime/module.h"

extern const claw_module_t claw_schedule_module;
