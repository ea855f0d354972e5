// Feeds the port's sampler one sample for each argument, and prints the changes. In a sample, a digit is a finger at
// that x, A and B are pushers, ! is a board's fault, and # is a full queue.
#include <stdio.h>
#include <string.h>

#include "../../../../../../firmware/components/port/port_esp/sampler.h"

static bool full;

static bool print_change(change_t change) {
    if (full) {
        return false;
    }
    if (change.kind == CHANGE_RELEASE) {
        (void)printf("release ");
    } else {
        int name = change.kind == CHANGE_TOUCH ? '0' + change.x : 'A' + change.pusher;
        (void)printf("%c%c ", change.down ? '+' : '-', name);
    }
    return true;
}

int main(int count, char **samples) {
    sampler_t sampler = {0};
    for (int i = 1; i < count; i++) {
        const char *digit = strpbrk(samples[i], "0123456789");
        board_input_t input = {
            .x = (int16_t)(digit != NULL ? *digit - '0' : i),
            .touched = digit != NULL,
            .lost = strchr(samples[i], '!') != NULL,
            .pushed = {strchr(samples[i], 'A') != NULL, strchr(samples[i], 'B') != NULL},
        };
        full = strchr(samples[i], '#') != NULL;
        sampler_feed(&sampler, input, print_change);
    }
    return 0;
}
