// Time zones in the POSIX form. Times are seconds since 1970.
#pragma once

#include "calendar.h"
#include "print.h"

// When the clocks change: on a weekday of a month's nth week, where the fifth is the last.
typedef struct {
    int month, week, weekday;
    int second; // of that day, by the clock before the change
} zone_change_t;

// Index 0 is standard time and index 1 daylight saving, which without it is the same.
typedef struct {
    char names[2][8];
    int offsets[2];           // seconds east
    zone_change_t changes[2]; // into each
} zone_t;

// Reads a rule such as CET-1CEST,M3.5.0,M10.5.0/3, or one of the names that zone_rule_of knows.
bool zone_parse(const char *text, zone_t *zone);

// Returns the rule of a name such as Europe/Berlin, or NULL.
const char *zone_rule_of(const char *name);

// Returns the index of the name and offset that apply at a time.
int zone_season(const zone_t *zone, int64_t utc);

// Returns the first time, after another, that is a day's time by the local clock. A time that the clocks skip comes
// that much later, and of one that they repeat only the first counts.
int64_t zone_next(const zone_t *zone, int64_t after, int second_of_day);
