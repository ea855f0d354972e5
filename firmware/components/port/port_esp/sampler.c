#include "sampler.h"

static void follow(sampler_t *sampler, sampler_control_t *control, change_t change, bool moved, change_post_t post) {
    control->ignored = control->ignored && change.down;
    if (!sampler->lost && !control->ignored && (change.down != control->down || moved)) {
        control->down = change.down;
        sampler->lost = !post(change);
    }
}

static void abandon(sampler_t *sampler, change_post_t post) {
    sampler->finger = sampler->pushers[0] = sampler->pushers[1] = (sampler_control_t){.ignored = true};
    sampler->lost = !post((change_t){.kind = CHANGE_RELEASE});
}

void sampler_feed(sampler_t *sampler, board_input_t input, change_post_t post) {
    board_input_t last = sampler->last;
    if (!input.touched) {
        // A finger lifts from where it last was.
        input.x = last.x;
        input.y = last.y;
    }
    sampler->last = input;
    if (sampler->lost || input.lost) {
        abandon(sampler, post);
        return;
    }

    change_t touch = {.kind = CHANGE_TOUCH, .x = input.x, .y = input.y, .down = input.touched};
    follow(sampler, &sampler->finger, touch, input.x != last.x || input.y != last.y, post);
    for (uint8_t i = 0; i < 2; i++) {
        // A pusher has stopped bouncing when two samples in a row agree.
        if (input.pushed[i] == last.pushed[i]) {
            change_t push = {.kind = CHANGE_PUSHER, .pusher = i, .down = input.pushed[i]};
            follow(sampler, &sampler->pushers[i], push, false, post);
        }
    }
    if (!sampler->lost && input.key.code != BOARD_KEY_NONE) {
        sampler->lost = !post((change_t){.kind = CHANGE_KEY, .key = input.key});
    }
}
