// The cron command.
#include <string.h>

#include "internal.h"

#define CRON_USAGE                                                                                                 \
    "list | rm ID | every 30m ACTION | in 2h ACTION | daily 07:30 ACTION | weekdays 08:30 ACTION | mon,thu 09:00 " \
    "ACTION | at 17:00 ACTION"

// Reads minutes, or a number with m, h or d.
static bool parse_length(span_t word, int32_t *minutes) {
    static const char units[] = {'m', 'h', 'd'};
    static const int32_t sizes[] = {1, 60, 24 * 60};
    const char *unit = word.size > 0 ? memchr(units, word.bytes[word.size - 1], sizeof units) : NULL;
    int32_t size = unit != NULL ? sizes[unit - units] : 1;
    int64_t count = 0;
    word.size -= unit != NULL;
    if (!span_to_number(word, &count) || count < 1 || count > SCHEDULE_LONGEST_MINUTES / size) {
        return false;
    }
    *minutes = (int32_t)count * size;
    return true;
}

static bool parse_time_of_day(span_t word, int32_t *minutes) {
    int64_t hour = 0;
    int64_t minute = 0;
    if (word.size < strlen("0:00") || word.bytes[word.size - 3] != ':' ||
        !span_to_number((span_t){word.bytes, word.size - 3}, &hour) ||
        !span_to_number((span_t){word.bytes + word.size - 2, 2}, &minute) || hour < 0 || hour > 23 || minute < 0 ||
        minute > 59) {
        return false;
    }
    *minutes = (int32_t)(hour * 60 + minute);
    return true;
}

// Takes all that comes before the action.
static bool take_timing(span_t *rest, schedule_t *schedule) {
    schedule->days = schedule_take_days(rest);
    span_t verb = schedule->days == 0 ? span_word(rest) : span_of("");
    schedule->days = span_is(verb, "every") ? schedule_take_days(rest) : schedule->days;
    span_t when = span_word(rest);
    if (schedule->days != 0 || span_is(verb, "at")) {
        schedule->kind = schedule->days != 0 ? SCHEDULE_DAILY : SCHEDULE_ONCE;
        return parse_time_of_day(span_is(when, "at") ? span_word(rest) : when, &schedule->minutes);
    }
    if (!parse_length(when, &schedule->minutes)) {
        return false;
    }
    if (span_is(verb, "in")) {
        schedule->kind = SCHEDULE_ONCE;
        schedule->since = (int64_t)schedule->minutes * 60;
    }
    return span_is(verb, "in") || span_is(verb, "every");
}

static bool run_cron(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    span_t operand = rest;
    span_t verb = span_word(&operand);
    int64_t id = 0;
    schedule_t schedule = {0};
    if (verb.size == 0 || span_is(verb, "list")) {
        return schedule_list(claw, out, why);
    }
    if (span_is(verb, "rm") && span_to_number(span_trim(operand), &id)) {
        return schedule_delete(claw, id, out, why);
    }
    if (!take_timing(&rest, &schedule)) {
        sink_print(why, "Usage: cron " CRON_USAGE);
        return false;
    }
    span_t action = span_trim(rest);
    schedule.script = action.size > 0 && action.bytes[0] == '/';
    if (action.size > CLAW_ACTION_BYTES) {
        sink_print(why, "An action has %d bytes at most. Put the details in a file, and name that.", CLAW_ACTION_BYTES);
        return false;
    }
    utf8_copy(schedule.action, sizeof schedule.action,
              (span_t){action.bytes + schedule.script, action.size - schedule.script});
    return schedule_add(claw, &schedule, out, why);
}

const claw_command_t schedule_commands[] = {
    {.name = "cron",
     .usage = CRON_USAGE,
     .help = "manage the schedules; an action is a prompt, or a /command that calls no model",
     .run = run_cron},
    {0},
};
