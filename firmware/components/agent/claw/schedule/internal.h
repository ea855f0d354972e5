// What the files of the scheduler share.
#pragma once

#include "claw/schedule.h"
#include "claw/state.h"
#include "runtime/clock.h"

#define SCHEDULES_PATH CLAW_HOME "/schedules.json"
#define SCHEDULE_LONGEST_MINUTES (366 * 24 * 60)

typedef enum { SCHEDULE_PERIODIC, SCHEDULE_DAILY, SCHEDULE_ONCE } schedule_kind_t;

// The next firing is worked out from the last, so it follows a change of time zone, and a missed one comes once.
typedef struct {
    int32_t id;
    schedule_kind_t kind;
    uint8_t days;    // on which a daily one fires: a bit for each, with Sunday lowest
    int32_t minutes; // the period, or the time of day
    int64_t since;   // when it last fired or was made; for one that fires once, when it is due
    int64_t chat;    // that made it, or zero
    int32_t topic;   // of that chat, or zero
    bool script;
    char action[CLAW_ACTION_BYTES + 1];
} schedule_t;

// days.c

#define SCHEDULE_EVERY_DAY 0x7F

// Takes days off the start of a text, such as "daily", "weekdays", "mon-fri" or "Monday, Thu". Returns zero for none.
uint8_t schedule_take_days(span_t *rest);
void schedule_print_days(sink_t out, uint8_t days);

// store.c

typedef void (*schedule_visit_t)(void *context, const schedule_t *schedule);

// Visits the schedules in no order, if visit is not NULL. After naming the damage it returns CLAW_INVALID for an entry
// that was left out, or CLAW_FAILED if the file cannot be read and what was visited does not count.
claw_status_t schedule_store_scan(claw_t *claw, schedule_visit_t visit, void *context, sink_t why);

// Replaces the schedule with the next, or returns false. Start with an id of zero.
bool schedule_store_next(claw_t *claw, schedule_t *schedule);
bool schedule_store_find(claw_t *claw, int64_t id, schedule_t *schedule);
bool schedule_store_has(claw_t *claw, int64_t id); // even if it is damaged
claw_status_t schedule_store_save(claw_t *claw, const schedule_t *schedule);
claw_status_t schedule_store_firing(claw_t *claw, const schedule_t *schedule); // saves a later since, and only that
claw_status_t schedule_store_remove(claw_t *claw, int32_t id);

// manage.c. Those that return false have said why.

int64_t schedule_due(claw_t *claw, const schedule_t *schedule);

// Gives a schedule its id and its start, and stores it. For one that fires once, since is the delay in seconds, or
// zero for the next time of day in minutes.
bool schedule_add(claw_t *claw, schedule_t *schedule, sink_t out, sink_t why);
bool schedule_delete(claw_t *claw, int64_t id, sink_t out, sink_t why);
bool schedule_list(claw_t *claw, sink_t out, sink_t why);

// scheduler.c

extern const claw_channel_t schedule_channel;

// tools.c, command.c

extern const claw_tool_t schedule_tools[];
extern const claw_command_t schedule_commands[];
