// test and [, with one condition. They are joined with && and ||.
#include <string.h>

#include "commands.h"

enum { UNREADABLE = -1 };

static int test_one(shell_call_t *call, const char *flag, const char *word) {
    if (span_is_among(span_of(flag), "-n, -z")) {
        return (word[0] == '\0') == (flag[1] == 'z');
    }
    if (!span_is_among(span_of(flag), "-e, -f, -d, -s")) {
        return UNREADABLE;
    }
    // What is out of reach does not exist.
    char path[CLAW_PATH_BYTES];
    claw_entry_t entry;
    shell_call_t quiet = *call;
    quiet.err = (sink_t){0};
    if (!shell_path(&quiet, word, path) || claw_stat(call->claw, path, &entry) != CLAW_OK) {
        return false;
    }
    return flag[1] == 'e' || (flag[1] == 's' ? entry.size > 0 : entry.folder == (flag[1] == 'd'));
}

static int test_two(const char *left, const char *relation, const char *right) {
    span_t name = span_of(relation);
    int64_t a = 0;
    int64_t b = 0;
    if (span_is_among(name, "=, ==, !=")) {
        return (strcmp(left, right) == 0) == (relation[0] == '=');
    }
    if (!span_is_among(name, "-eq, -ne, -lt, -le, -gt, -ge") || !span_to_number(span_of(left), &a) ||
        !span_to_number(span_of(right), &b)) {
        return UNREADABLE;
    }
    return span_is_among(name, a < b ? "-ne, -lt, -le" : a > b ? "-ne, -gt, -ge" : "-eq, -le, -ge");
}

int shell_test(shell_call_t *call) {
    char **words = call->argv + 1;
    int count = call->argc - 1;
    if (call->argv[0][0] == '[' && strcmp(call->argv[count--], "]") != 0) {
        return shell_usage(call);
    }
    bool negated = count > 1 && strcmp(words[0], "!") == 0;
    words += negated;
    count -= negated;
    int holds = count < 2    ? count == 1 && words[0][0] != '\0'
                : count == 2 ? test_one(call, words[0], words[1])
                : count == 3 ? test_two(words[0], words[1], words[2])
                             : UNREADABLE;
    return holds == UNREADABLE ? shell_usage(call) : shell_answer(call, holds != negated);
}
