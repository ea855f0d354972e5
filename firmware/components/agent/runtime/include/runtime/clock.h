// The local time, by the setting "timezone".
#pragma once

#include <time.h>

#include "runtime/config.h"
#include "runtime/zone.h"

extern const claw_setting_t claw_clock_settings[];

// Returns the time in UTC, or zero after saying that it is unknown and what to do.
int64_t claw_clock_now(claw_t *claw, sink_t why);

void claw_clock_zone(claw_t *claw, zone_t *zone);

// Writes a time as "Fri 2027-01-01 08:30 CET".
void claw_clock_print(claw_t *claw, sink_t out, int64_t utc);

// Writes the current time in that form. Returns false, writing nothing, while the time is unknown.
bool claw_print_now(claw_t *claw, sink_t out);

// Returns a time by the local clock. The day of the year is not filled in.
struct tm claw_local_time(claw_t *claw, int64_t utc);
