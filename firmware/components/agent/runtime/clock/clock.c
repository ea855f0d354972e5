// The local time.
#include "runtime/clock.h"

#include <string.h>

#include "runtime/queue.h"
#include "runtime/table.h"

#define COMPUTER_ZONE_KEY "timezone.computer"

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
     .help = "a name such as Europe/Berlin, or a POSIX rule; if not set, the computer's",
     .check = check_zone},
    {0},
};

void claw_clock_offer_zone(claw_t *claw, span_t rule) {
    char text[sizeof claw->shared.computer_zone];
    zone_t zone;
    utf8_copy(text, sizeof text, rule);
    claw_lock(claw);
    if (zone_parse(text, &zone) && strcmp(text, claw->shared.computer_zone) != 0) {
        memcpy(claw->shared.computer_zone, text, sizeof text);
        claw->shared.zone_is_new = true;
    }
    claw_unlock(claw);
}

// A device whose agent has never been used writes nothing.
bool claw_clock_keep_zone(claw_t *claw) {
    char offered[sizeof claw->shared.computer_zone];
    char stored[sizeof offered];
    claw_entry_t entry;
    claw_lock(claw);
    bool is_new = claw->shared.zone_is_new;
    claw_unlock(claw);
    if (!is_new || claw_stat(claw, CLAW_HOME, &entry) != CLAW_OK) {
        return false;
    }
    claw_lock(claw);
    memcpy(offered, claw->shared.computer_zone, sizeof offered);
    claw->shared.zone_is_new = false;
    claw_unlock(claw);
    claw_table_get(claw, CLAW_STATE, COMPUTER_ZONE_KEY, stored, sizeof stored);
    if (strcmp(offered, stored) != 0) {
        claw_table_set(claw, CLAW_STATE, COMPUTER_ZONE_KEY, offered); // If that fails, it holds until a restart.
    }
    return true;
}

void claw_clock_zone_name(claw_t *claw, char name[CLAW_VALUE_BYTES]) {
    if (claw_config(claw, "timezone", name, CLAW_VALUE_BYTES)) {
        return;
    }
    claw_lock(claw);
    utf8_copy(name, CLAW_VALUE_BYTES, span_of(claw->shared.computer_zone));
    claw_unlock(claw);
    if (name[0] == '\0' && claw_table_get(claw, CLAW_STATE, COMPUTER_ZONE_KEY, name, CLAW_VALUE_BYTES) != CLAW_OK) {
        utf8_copy(name, CLAW_VALUE_BYTES, span_of("UTC"));
    }
}

void claw_clock_zone(claw_t *claw, zone_t *zone) {
    char name[CLAW_VALUE_BYTES];
    claw_clock_zone_name(claw, name);
    if (!zone_parse(name, zone)) {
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
