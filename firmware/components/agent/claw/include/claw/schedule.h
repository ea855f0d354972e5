// The clock and the scheduler, as a part. docs/claw-schedules.md describes them.
#pragma once

#include <time.h>

#include "claw/part.h"

extern const claw_part_t claw_schedule_part;

// Writes the present as "Fri 2027-01-01 08:30 CET". Returns false, writing nothing, while the time is unknown.
bool claw_print_now(claw_t *claw, sink_t out);

// Returns a time by the clock of the setting "timezone". The day of the year is not filled in.
struct tm claw_local_time(claw_t *claw, int64_t utc);
