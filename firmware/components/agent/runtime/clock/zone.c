#include "runtime/zone.h"

static int64_t change_time(const zone_t *zone, int season, int year) {
    const zone_change_t *change = &zone->changes[season];
    int first = calendar_days(year, change->month, 1);
    int day = first + (change->weekday - calendar_weekday(first) + 7) % 7 + 7 * (change->week - 1);
    if (day >= calendar_days(year, change->month + 1, 1)) {
        day -= 7;
    }
    return (int64_t)day * DAY_SECONDS + change->second - zone->offsets[!season];
}

int zone_season(const zone_t *zone, int64_t utc) {
    if (zone->offsets[0] == zone->offsets[1]) {
        return 0;
    }
    int year = calendar_date(utc).year;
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
