// The memory of the clock and the scheduler. It starts as all zeroes.
#pragma once

typedef struct {
    char reserved;
} claw_schedule_state_t;
