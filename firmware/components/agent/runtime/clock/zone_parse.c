// The POSIX form of a time zone: NAME OFFSET [NAME [OFFSET] ,Mm.w.d[/TIME] ,Mm.w.d[/TIME]]. Offsets count west.
#include <string.h>

#include "runtime/zone.h"

#define HOUR_SECONDS 3600

static bool take_mark(const char **text, char mark) {
    if (**text != mark) {
        return false;
    }
    (*text)++;
    return true;
}

static bool take_number(const char **text, int least, int most, int *number) {
    size_t size = strspn(*text, "0123456789");
    int64_t value = 0;
    if (!span_to_number((span_t){*text, size}, &value) || value < least || value > most) {
        return false;
    }
    *text += size;
    *number = (int)value;
    return true;
}

static bool take_time(const char **text, int most_hours, int *seconds) {
    bool negative = !take_mark(text, '+') && take_mark(text, '-');
    int hours = 0;
    int minutes = 0;
    if (!take_number(text, 0, most_hours, &hours) || (take_mark(text, ':') && !take_number(text, 0, 59, &minutes))) {
        return false;
    }
    *seconds = (negative ? -60 : 60) * (hours * 60 + minutes);
    return true;
}

static bool take_offset(const char **text, int *east) {
    bool taken = take_time(text, 15, east);
    *east = -*east;
    return taken;
}

static bool take_name(const char **text, char name[8]) {
    bool quoted = take_mark(text, '<');
    size_t size = strspn(*text, quoted ? "+-0123456789" : "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
    if (size < 3 || size > 7) {
        return false;
    }
    utf8_copy(name, 8, (span_t){*text, size});
    *text += size;
    return !quoted || take_mark(text, '>');
}

static bool take_change(const char **text, zone_change_t *change) {
    change->second = 2 * HOUR_SECONDS;
    return take_mark(text, ',') && take_mark(text, 'M') && take_number(text, 1, 12, &change->month) &&
           take_mark(text, '.') && take_number(text, 1, 5, &change->week) && take_mark(text, '.') &&
           take_number(text, 0, 6, &change->weekday) &&
           (!take_mark(text, '/') || take_time(text, 167, &change->second));
}

bool zone_parse(const char *text, zone_t *zone) {
    const char *rule = zone_rule_of(text);
    text = rule != NULL ? rule : text;
    *zone = (zone_t){0};
    if (!take_name(&text, zone->names[0]) || !take_offset(&text, &zone->offsets[0])) {
        return false;
    }
    zone->offsets[1] = zone->offsets[0];
    if (*text == '\0') {
        // To POSIX, UTC+2 is two hours behind UTC. To everyone else it is two ahead, so it is not guessed.
        bool universal = strspn(zone->names[0], "UTCGMutcgm") == strlen(zone->names[0]);
        return !universal || zone->offsets[0] == 0;
    }
    zone->offsets[1] += HOUR_SECONDS;
    return take_name(&text, zone->names[1]) && (*text == ',' || take_offset(&text, &zone->offsets[1])) &&
           take_change(&text, &zone->changes[1]) && take_change(&text, &zone->changes[0]) && *text == '\0';
}
