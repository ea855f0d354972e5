// The days of the week on which a schedule fires.
#include <ctype.h>
#include <string.h>

#include "internal.h"

static const char *const day_names[] = {"sundays",   "mondays", "tuesdays", "wednesdays",
                                        "thursdays", "fridays", "saturdays"};

static const struct {
    const char *name;
    uint8_t days;
} day_groups[] = {{"daily", SCHEDULE_EVERY_DAY}, {"weekdays", 0x3E}, {"weekends", 0x41}, {"days", SCHEDULE_EVERY_DAY}};

#define DAY_GROUPS (sizeof day_groups / sizeof *day_groups)

static bool abbreviates(span_t word, const char *name, size_t least) {
    for (size_t i = 0; i < word.size; i++) {
        if (name[i] == '\0' || tolower((unsigned char)word.bytes[i]) != name[i]) {
            return false;
        }
    }
    return word.size >= least;
}

// Returns -1 for a word that names no day.
static int day_named(span_t word) {
    int day = 6;
    while (day >= 0 && !abbreviates(word, day_names[day], 3)) {
        day--;
    }
    return day;
}

static uint8_t days_named(span_t word) {
    for (size_t i = 0; i < DAY_GROUPS; i++) {
        if (abbreviates(word, day_groups[i].name, strlen(day_groups[i].name) - 1)) {
            return day_groups[i].days;
        }
    }
    const char *dash = memchr(word.bytes, '-', word.size);
    size_t size = dash != NULL ? (size_t)(dash - word.bytes) : word.size;
    int day = day_named((span_t){word.bytes, size});
    int last = dash != NULL ? day_named((span_t){dash + 1, word.size - size - 1}) : day;
    if (day < 0 || last < 0) {
        return 0;
    }
    unsigned days = 1u << last;
    for (; day != last; day = (day + 1) % 7) {
        days |= 1u << day;
    }
    return (uint8_t)days;
}

uint8_t schedule_take_days(span_t *rest) {
    uint8_t days = 0;
    for (span_t after = *rest;; *rest = after) {
        uint8_t more = days_named(span_word(&after));
        if (more == 0) {
            return days;
        }
        days |= more;
    }
}

void schedule_print_days(sink_t out, uint8_t days) {
    for (size_t i = 0; i < DAY_GROUPS; i++) {
        if (days == day_groups[i].days) {
            sink_put(out, span_of(day_groups[i].name));
            return;
        }
    }
    const char *comma = "";
    for (int day = 1; day <= 7; day++) {
        if (days >> day % 7 & 1) {
            sink_print(out, "%s%.*s", comma, 3, day_names[day % 7]);
            comma = ",";
        }
    }
}
