// The local time, by the setting "timezone", or else by the zone of the computer that was last attached.
#pragma once

#include <time.h>

#include "runtime/config.h"
#include "runtime/zone.h"

extern const claw_setting_t claw_clock_settings[];

// Returns the time in UTC, or zero after saying that it is unknown and what to do.
int64_t claw_clock_now(claw_t *claw, sink_t why);

void claw_clock_zone(claw_t *claw, zone_t *zone);
void claw_clock_zone_name(claw_t *claw, char name[CLAW_VALUE_BYTES]);

// Takes the computer's zone, as a POSIX rule. It suits any task.
void claw_clock_offer_zone(claw_t *claw, span_t rule);

// Stores a zone that has been offered since the last call, and reports whether there was one.
bool claw_clock_keep_zone(claw_t *claw);

// Writes a time as "Fri 2027-01-01 08:30 CET".
void claw_clock_print(claw_t *claw, sink_t out, int64_t utc);

// Writes the current time in that form. Returns false, writing nothing, while the time is unknown.
bool claw_print_now(claw_t *claw, sink_t out);

// Returns a time by the local clock. The day of the year is not filled in.
struct tm claw_local_time(claw_t *claw, int64_t utc);
