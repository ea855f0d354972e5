// The local time.
#include "runtime/clock.h"

#include "runtime/state.h"

static bool check_zone(claw_t *claw, const char *value, sink_t why) {
    (void)claw;
    zone_t zone;
    if (zone_parse(value, &zone)) {
        return true;
    }
    sink_print(why,
               "\"%s\" is no time zone that I know. Give a large city, as in Europe/Berlin, or a POSIX rule, as in "
               "CET-1CEST,M3.5.0,M10.5.0/3. A rule counts hours west, so two hours ahead of UTC is <+02>-2.",
               value);
    return false;
}

const claw_setting_t claw_clock_settings[] = {
    {.name = "timezone",
     .default_value = "UTC",
     .help = "a name such as Europe/Berlin, or a POSIX rule",
     .check = check_zone},
    {0},
};

void claw_clock_zone(claw_t *claw, zone_t *zone) {
    char text[CLAW_VALUE_BYTES];
    if (!claw_config(claw, "timezone", text, sizeof text) || !zone_parse(text, zone)) {
        zone_parse("UTC", zone);
    }
}

void claw_clock_print(claw_t *claw, sink_t out, int64_t utc) {
    static const char *const weekdays[] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
    zone_t zone;
    claw_clock_zone(claw, &zone);
    int season = zone_season(&zone, utc);
    calendar_date_t local = calendar_date(utc + zone.offsets[season]);
    sink_print(out, "%s %d-%02d-%02d %02d:%02d %s", weekdays[local.weekday], local.year, local.month, local.day,
               local.second / 3600, local.second / 60 % 60, zone.names[season]);
}

struct tm claw_local_time(claw_t *claw, int64_t utc) {
    zone_t zone;
    claw_clock_zone(claw, &zone);
    calendar_date_t local = calendar_date(utc + zone.offsets[zone_season(&zone, utc)]);
    return (struct tm){.tm_year = local.year - 1900,
                       .tm_mon = local.month - 1,
                       .tm_mday = local.day,
                       .tm_wday = local.weekday,
                       .tm_hour = local.second / 3600,
                       .tm_min = local.second / 60 % 60,
                       .tm_sec = local.second % 60};
}

int64_t claw_clock_now(claw_t *claw, sink_t why) {
    int64_t now = claw->port.utc(claw->port.context);
    if (now == 0) {
        sink_put(why, span_of("The time is not known yet. It comes from Wi-Fi, or from plugging into a computer."));
    }
    return now;
}

bool claw_print_now(claw_t *claw, sink_t out) {
    int64_t now = claw_clock_now(claw, (sink_t){0});
    if (now != 0) {
        claw_clock_print(claw, out, now);
    }
    return now != 0;
}
