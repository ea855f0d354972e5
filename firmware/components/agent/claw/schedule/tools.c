// The model's tools for time and schedules.
#include "internal.h"
#include "runtime/config.h"

#define DAYS_BYTES 80

static bool get_time(claw_call_t *call) {
    return claw_clock_now(call->claw, call->result) != 0 && claw_print_now(call->claw, call->result);
}

static bool get_timezone(claw_call_t *call) {
    char zone[CLAW_VALUE_BYTES];
    claw_clock_zone_name(call->claw, zone);
    return claw_done(call, "%s", zone);
}

static bool set_timezone(claw_call_t *call) {
    char zone[CLAW_VALUE_BYTES];
    if (!claw_arg_string(call, "timezone", zone, sizeof zone) ||
        !claw_config_set(call->claw, "timezone", zone, call->result)) {
        return false;
    }
    claw_done(call, "The time zone is %s. ", zone);
    claw_print_now(call->claw, call->result);
    return true;
}

static bool cron_set(claw_call_t *call) {
    char type[16] = "";
    schedule_t schedule = {.script = claw_arg_boolean(call, "script")};
    claw_arg_string(call, "type", type, sizeof type);
    claw_arg_string(call, "action", schedule.action, sizeof schedule.action);
    char days[DAYS_BYTES + 1];
    claw_arg_string(call, "days", days, sizeof days);
    span_t rest = span_of(days);
    schedule.days = days[0] != '\0' ? schedule_take_days(&rest) : SCHEDULE_EVERY_DAY;
    if (schedule.days == 0 || span_word(&rest).size > 0 || (days[0] != '\0' && !claw_arg_given(call, "hour"))) {
        return claw_fail(call, "days goes with hour, and is weekdays, weekends or a list such as mon,wed,fri.");
    }
    if (span_is(span_of(type), "periodic") && schedule.days != SCHEDULE_EVERY_DAY) {
        return claw_fail(call, "A periodic schedule takes no days. Use the type daily.");
    }
    if (span_is(span_of(type), "periodic")) {
        schedule.minutes = claw_arg_integer(call, "interval_minutes", 0);
        if (schedule.minutes == 0) {
            return claw_fail(call, "A periodic schedule needs interval_minutes.");
        }
        return schedule_add(call->claw, &schedule, call->result, call->result);
    }
    schedule.kind = span_is(span_of(type), "daily") ? SCHEDULE_DAILY : SCHEDULE_ONCE;
    schedule.minutes = claw_arg_integer(call, "hour", 0) * 60 + claw_arg_integer(call, "minute", 0);
    schedule.since = schedule.kind == SCHEDULE_ONCE ? (int64_t)claw_arg_integer(call, "delay_minutes", 0) * 60 : 0;
    if (schedule.since == 0 && !claw_arg_given(call, "hour")) {
        return claw_fail(call,
                         "A daily schedule needs hour and minute. One that fires once needs those or delay_minutes.");
    }
    return schedule_add(call->claw, &schedule, call->result, call->result);
}

static bool cron_list(claw_call_t *call) {
    return schedule_list(call->claw, call->result, call->result);
}

static bool cron_delete(claw_call_t *call) {
    return schedule_delete(call->claw, claw_arg_integer(call, "id", 0), call->result, call->result);
}

static const claw_param_t timezone_params[] = {
    {.name = "timezone", .about = "Such as Europe/Berlin, or a POSIX TZ rule", .most = 64},
    {0},
};

static const claw_param_t cron_set_params[] = {
    {.name = "type", .choices = "periodic, daily, once"},
    {.name = "action", .about = "The prompt that you will get then", .most = CLAW_ACTION_BYTES},
    {.name = "interval_minutes", .type = CLAW_INTEGER, .optional = true, .least = 1, .most = SCHEDULE_LONGEST_MINUTES},
    {.name = "delay_minutes", .type = CLAW_INTEGER, .optional = true, .least = 1, .most = SCHEDULE_LONGEST_MINUTES},
    {.name = "hour", .type = CLAW_INTEGER, .about = "Local time, for daily or once", .optional = true, .most = 23},
    {.name = "minute", .type = CLAW_INTEGER, .optional = true, .most = 59},
    {.name = "days", .about = "With hour: weekdays, weekends or mon,wed,fri", .optional = true, .most = DAYS_BYTES},
    {.name = "script", .type = CLAW_BOOLEAN, .about = "The action is a command, run with no model", .optional = true},
    {0},
};

static const claw_param_t cron_delete_params[] = {
    {.name = "id", .type = CLAW_INTEGER, .least = 1, .most = INT32_MAX},
    {0},
};

const claw_tool_t schedule_tools[] = {
    {.name = "get_time", .about = "Get the local date and time.", .run = get_time},
    {.name = "get_timezone", .about = "Get the time zone.", .run = get_timezone},
    {.name = "set_timezone", .about = "Set the time zone.", .params = timezone_params, .run = set_timezone},
    {.name = "cron_set",
     .about = "Schedule an action. One that repeats asks first.",
     .params = cron_set_params,
     .run = cron_set},
    {.name = "cron_list", .about = "List the schedules.", .run = cron_list},
    {.name = "cron_delete",
     .about = "Delete a schedule. Asks first.",
     .params = cron_delete_params,
     .run = cron_delete},
    {0},
};
