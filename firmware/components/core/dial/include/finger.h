// The touch grammar: one finger makes taps, swipes and drags.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FINGER_NONE, // nothing yet, or a lift that was neither a tap nor a swipe
    FINGER_DOWN,
    FINGER_DRAG, // moved, and too far to be a tap any more
    FINGER_TAP,
    FINGER_SWIPE_LEFT,
    FINGER_SWIPE_RIGHT,
    FINGER_SWIPE_UP,
    FINGER_SWIPE_DOWN,
} finger_gesture_t;

// All zeroes is no finger.
typedef struct {
    bool down;
    bool strayed;
    int start_x, start_y;
    int y;
    int moved_y; // since the sample before
    uint32_t down_at;
} finger_t;

finger_gesture_t finger_sample(finger_t *finger, int x, int y, bool down, uint32_t now);
