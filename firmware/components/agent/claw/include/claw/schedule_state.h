// The memory of the scheduler. It starts as all zeroes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define CLAW_ACTION_BYTES 256
#define CLAW_SCHEDULES 16

// The last firing of a schedule that repeats.
typedef struct {
    int32_t id; // zero in a free entry
    uint32_t time;
} claw_firing_t;

typedef struct {
    claw_firing_t firings[CLAW_SCHEDULES];
    bool firings_known; // their file has been read
    int64_t next_due;   // UTC; the schedules need no look before then
    int64_t looked_at;  // UTC; zero when they have changed since
    int64_t chat;       // that the running schedule reports to, or zero
    int32_t topic;
    uint16_t action_at, action_size; // in the text of the schedule that waits or runs
    bool spent;                      // the running one was a prompt for one time, and is no longer stored
    bool queued;                     // one schedule at a time waits or runs, so that they cannot fill the queue
    uint32_t failing;                // a bit for each command whose last run failed, by its id modulo 32
    bool damaged;                    // at the last look, and the person was told
    bool stuck;                      // a firing could not be stored
} claw_schedule_state_t;
