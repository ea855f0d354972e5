// Arguments, and the small steps that most commands take with them.
#include <string.h>

#include "commands.h"

static uint64_t letter_bit(char letter) {
    return (uint64_t)1 << (letter >= 'A' ? letter - 'A' : 63);
}

bool shell_has(const shell_options_t *options, char letter) {
    return (options->given & letter_bit(letter)) != 0;
}

// Reads one argument's letters. Returns false if one is unknown or lacks its value.
static bool read_letters(char ***argument, const char *letters, shell_options_t *options) {
    for (const char *at = **argument + 1; *at != '\0'; at++) {
        bool count = *at >= '0' && *at <= '9' && strstr(letters, "n:") != NULL;
        const char *known = *at == ':' ? NULL : strchr(letters, count ? 'n' : *at);
        if (known == NULL) {
            return false;
        }
        options->given |= letter_bit(*known);
        if (known[1] == ':') {
            const char **value = &options->values[strchr(letters, ':') != known + 1];
            *value = count ? at : at[1] != '\0' ? at + 1 : *++*argument;
            return *value != NULL;
        }
    }
    return true;
}

bool shell_options(shell_call_t *call, const char *letters, int least, shell_options_t *options) {
    *options = (shell_options_t){0};
    bool over = false;
    bool known = true;
    call->argc = 1;
    for (char **argument = call->argv + 1; known && *argument != NULL; argument++) {
        if (over || (*argument)[0] != '-' || (*argument)[1] == '\0') {
            call->argv[call->argc++] = *argument;
        } else if (strcmp(*argument, "--") == 0) {
            over = true;
        } else {
            known = read_letters(&argument, letters, options);
        }
    }
    call->argv[call->argc] = NULL;
    if (!known || call->argc <= least) {
        shell_usage(call);
    }
    return known && call->argc > least;
}

int shell_each_path(shell_call_t *call,
                    bool (*act)(shell_call_t *call, const char *path, const shell_options_t *options),
                    const shell_options_t *options) {
    char path[CLAW_PATH_BYTES];
    bool all = true;
    for (int i = 1; i < call->argc; i++) {
        all = !shell_interrupted(call) && shell_path(call, call->argv[i], path) && act(call, path, options) && all;
    }
    return all ? SHELL_OK : SHELL_FAILED;
}

bool shell_went(shell_call_t *call, claw_status_t status) {
    shell_explain(call);
    return status == CLAW_OK;
}

bool shell_stat(shell_call_t *call, const char *path, claw_entry_t *entry) {
    claw_status_t status = claw_stat(call->claw, path, entry);
    if (status != CLAW_OK) {
        shell_fail_file(call, path, status == CLAW_INVALID ? CLAW_ABSENT : status);
    }
    return status == CLAW_OK;
}

bool shell_descend(shell_call_t *call, char path[CLAW_PATH_BYTES], const char *name) {
    size_t size = strlen(path);
    if (text_format(path + size, CLAW_PATH_BYTES - size, "/%s", name)) {
        return true;
    }
    path[size] = '\0';
    shell_fail(call, "a path in %s would pass %d bytes", path, CLAW_PATH_BYTES - 1);
    return false;
}

char *shell_shift(shell_call_t *call) {
    char *first = call->argv[1];
    call->argv[1] = call->argv[0];
    call->argv++;
    call->argc--;
    return first;
}

int shell_answer(shell_call_t *call, bool yes) {
    call->answered_no = !yes;
    return yes ? SHELL_OK : SHELL_FAILED;
}

bool shell_ends_in_dots(const char *word) {
    size_t end = strlen(word);
    while (end > 0 && word[end - 1] == '/') {
        end--;
    }
    size_t start = end;
    while (start > 0 && word[start - 1] != '/') {
        start--;
    }
    return span_is_among((span_t){word + start, end - start}, "., ..");
}
