// The options of `set`. They are read once when a line is checked, and again when it runs.
#include <string.h>

#include "core.h"

// In the order of their bits. The last has no letter.
static const char option_letters[] = "eux";
static const char *const option_names[] = {"errexit", "nounset", "xtrace", "pipefail"};

static void switch_option(shell_set_t *set, size_t index) {
    set->options = (uint8_t)(set->on ? set->options | 1u << index : set->options & ~(1u << index));
}

bool shell_set_take(shell_set_t *set, span_t word) {
    if (set->wants_name) {
        for (size_t i = 0; i < sizeof option_names / sizeof *option_names; i++) {
            if (span_is(word, option_names[i])) {
                switch_option(set, i);
                set->wants_name = false;
            }
        }
        return !set->wants_name;
    }
    if (word.size < 2 || (word.bytes[0] != '-' && word.bytes[0] != '+')) {
        return false;
    }
    set->on = word.bytes[0] == '-';
    for (size_t i = 1; i < word.size; i++) {
        const char *letter = memchr(option_letters, word.bytes[i], sizeof option_letters - 1);
        if (letter != NULL) {
            switch_option(set, (size_t)(letter - option_letters));
        } else if (word.bytes[i] == 'o' && !set->wants_name) {
            set->wants_name = true;
        } else {
            return false;
        }
    }
    return true;
}

int shell_set(shell_call_t *call) {
    shell_set_t set = {.options = call->scope->options};
    bool valid = true;
    for (int i = 1; valid && i < call->argc; i++) {
        valid = shell_set_take(&set, span_of(call->argv[i]));
    }
    if (!valid || set.wants_name) {
        call->shell->work->frames[call->shell->depth - 1].ended = true;
        return shell_usage(call);
    }
    call->scope->options = set.options;
    return SHELL_OK;
}
