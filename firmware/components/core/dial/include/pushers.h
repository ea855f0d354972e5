// The pusher grammar: two buttons make four gestures.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum { PUSH_NONE, PUSH_LEFT, PUSH_RIGHT, PUSH_ENTER, PUSH_BACK } push_t;

// All zeroes is both pushers up.
typedef struct {
    bool down[2];
    bool first;    // which began the gesture: false for the left
    uint8_t phase; // private
    uint32_t first_at;
    uint32_t second_at;
} pushers_t;

bool pushers_idle(const pushers_t *pushers);

// Takes a change of one pusher. Call pushers_poll with the same time first.
push_t pushers_change(pushers_t *pushers, bool right, bool down, uint32_t now);

// Reports Back, once, when both have been held long enough.
push_t pushers_poll(pushers_t *pushers, uint32_t now);

// Reports whether both are held towards Back, which is timed from second_at.
bool pushers_holding(const pushers_t *pushers);
