// The memory of a model call. It is shared with the card, so nothing in it lasts from one call to the next.
#pragma once

typedef struct {
    char reserved;
} claw_model_state_t;
