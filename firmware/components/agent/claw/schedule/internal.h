// What the files of the scheduler share.
#pragma once

#include "claw/schedule.h"
#include "claw/state.h"
#include "runtime/clock.h"

#define SCHEDULES_MAX 16
#define SCHEDULE_LONGEST_MINUTES (366 * 24 * 60)

typedef enum { SCHEDULE_PERIODIC, SCHEDULE_DAILY, SCHEDULE_ONCE } schedule_kind_t;

// The next firing is worked out from the last, so it follows a change of time zone, and a missed one comes once.
typedef struct {
    int32_t id;
    schedule_kind_t kind;
    int32_t minutes; // the period, or the time of day
    int64_t since;   // when it last fired or was made; for one that fires once, when it is due
    int64_t chat;    // that made it, or zero
    bool script;
    char action[CLAW_ACTION_BYTES + 1];
} schedule_t;

// store.c

// Replaces the schedule with the next, or returns false. Start with an id of zero.
bool schedule_store_next(claw_t *claw, schedule_t *schedule);
bool schedule_store_find(claw_t *claw, int64_t id, schedule_t *schedule);
claw_status_t schedule_store_save(claw_t *claw, const schedule_t *schedule);
claw_status_t schedule_store_remove(claw_t *claw, int32_t id);

// manage.c. Those that return false have said why.

int64_t schedule_due(claw_t *claw, const schedule_t *schedule);

// Gives a schedule its id and its start, and stores it. For one that fires once, since is the delay in seconds, or
// zero for the next time of day in minutes.
bool schedule_add(claw_t *claw, schedule_t *schedule, sink_t out, sink_t why);
bool schedule_delete(claw_t *claw, int64_t id, sink_t out, sink_t why);
void schedule_list(claw_t *claw, sink_t out);

// tools.c, command.c

extern const claw_tool_t schedule_tools[];
extern const claw_command_t schedule_commands[];
