// Turns a board's samples into changes. It needs no ESP-IDF, so it is tested on the host.
#pragma once

#include "board.h"

typedef enum { CHANGE_TOUCH, CHANGE_PUSHER, CHANGE_KEY, CHANGE_RELEASE } change_kind_t;

typedef struct {
    change_kind_t kind; // CHANGE_RELEASE lets go of everything, without a gesture
    int16_t x, y;
    uint8_t pusher;
    bool down;
    board_key_t key;
} change_t;

// Passes a change on, or returns false if there is no room for it.
typedef bool (*change_post_t)(change_t change);

typedef struct {
    bool down;    // as last posted
    bool ignored; // until it is let go, since its beginning was lost
} sampler_control_t;

// All zeroes is a sampler with nothing held.
typedef struct {
    board_input_t last;
    sampler_control_t finger, pushers[2];
    bool lost; // a change is missing, and CHANGE_RELEASE has yet to be posted
} sampler_t;

// Takes the next sample. A gesture that lost a change is abandoned whole, so that half a swipe never becomes a tap.
void sampler_feed(sampler_t *sampler, board_input_t input, change_post_t post);
