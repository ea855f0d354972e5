#include "runtime/zone.h"

// The calendar's arithmetic counts from 1 March of the year 0, so that a leap day ends its year.
#define DAYS_TO_1970 719468

static int days_since_1970(int year, int month, int day) {
    year -= month <= 2;
    int day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - DAYS_TO_1970;
}

static int weekday_of(int days) {
    return (days + 4) % 7;
}

civil_t zone_civil(int64_t time) {
    int days = (int)(time / DAY_SECONDS);
    civil_t civil = {.year = 1970 + days / 366, .month = 12, .weekday = weekday_of(days)};
    while (days_since_1970(civil.year + 1, 1, 1) <= days) {
        civil.year++;
    }
    while (civil.month > 1 && days_since_1970(civil.year, civil.month, 1) > days) {
        civil.month--;
    }
    civil.day = days - days_since_1970(civil.year, civil.month, 1) + 1;
    civil.second = (int)(time % DAY_SECONDS);
    return civil;
}

static int64_t change_time(const zone_t *zone, int season, int year) {
    const zone_change_t *change = &zone->changes[season];
    int first = days_since_1970(year, change->month, 1);
    int day = first + (change->weekday - weekday_of(first) + 7) % 7 + 7 * (change->week - 1);
    if (day >= days_since_1970(year + change->month / 12, change->month % 12 + 1, 1)) {
        day -= 7;
    }
    return (int64_t)day * DAY_SECONDS + change->second - zone->offsets[!season];
}

int zone_season(const zone_t *zone, int64_t utc) {
    if (zone->offsets[0] == zone->offsets[1]) {
        return 0;
    }
    int year = zone_civil(utc).year;
    int64_t begins = change_time(zone, 1, year);
    int64_t ends = change_time(zone, 0, year);
    return begins < ends ? utc >= begins && utc < ends : utc >= begins || utc < ends;
}

int64_t zone_next(const zone_t *zone, int64_t after, int second_of_day) {
    int ahead = zone->offsets[1] > zone->offsets[0];
    for (int64_t day = after / DAY_SECONDS - 1;; day++) {
        int64_t local = day * DAY_SECONDS + second_of_day;
        int64_t time = local - zone->offsets[ahead];
        if (zone_season(zone, time) != ahead) {
            time = local - zone->offsets[!ahead];
        }
        if (time > after) {
            return time;
        }
    }
}
