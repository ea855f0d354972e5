// The Gregorian calendar, from 1970 on. Times are seconds since the start of that year.
#pragma once

#include <stdint.h>

#define DAY_SECONDS 86400

typedef struct {
    int year, month, day; // January is 1
    int weekday;          // Sunday is 0
    int second;           // of the day
} calendar_date_t;

// Returns the days from 1970 to a date. The month 13 is the next year's January.
int calendar_days(int year, int month, int day);

int calendar_weekday(int days);

calendar_date_t calendar_date(int64_t time);
