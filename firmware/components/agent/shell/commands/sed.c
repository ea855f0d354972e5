#include <string.h>

#include "commands.h"

typedef struct {
    shell_pattern_t pattern;
    const char *replacement;
    bool every;
    sink_t out;
    bool owes_newline; // the last file ended without one
} substitution_t;

// Ends the part that starts here at its delimiter, and returns what follows, or NULL. It decodes \t in place.
static char *cut_part(char *at, char delimiter) {
    char *to = at;
    for (; *at != delimiter; at++) {
        bool escaped = *at == '\\';
        at += escaped;
        if (*at == '\0') {
            return NULL;
        }
        bool control = escaped && (*at == 't' || *at == 'r');
        if (escaped && !control && *at != delimiter) {
            *to++ = '\\';
        }
        *to++ = (char)(control ? (*at == 't' ? '\t' : '\r') : *at);
    }
    *to = '\0';
    return at + 1;
}

static bool names_a_group(const char *at) {
    for (; *at != '\0'; at++) {
        if (*at == '\\' && strchr("&\\n/", *++at) == NULL && (*at >= '0' || *at == '\0')) {
            return true;
        }
    }
    return false;
}

static bool read_script(shell_call_t *call, substitution_t *substitution, char *script, char dialect) {
    char *replacement = script[0] == 's' && script[1] != '\0' ? cut_part(script + 2, script[1]) : NULL;
    const char *flags = replacement != NULL ? cut_part(replacement, script[1]) : NULL;
    if (flags == NULL || script[2] == '\0' || flags[strspn(flags, "giI")] != '\0' || names_a_group(replacement)) {
        shell_fail(call, "the one command is s/OLD/NEW/ with g or i. NEW may hold &, \\n and \\t, but no group.");
        return false;
    }
    bool compiled = shell_compile(call, &substitution->pattern, script + 2, dialect);
    substitution->pattern.any_case = strpbrk(flags, "iI") != NULL;
    substitution->replacement = replacement;
    substitution->every = strchr(flags, 'g') != NULL;
    return compiled;
}

static void put_replacement(const substitution_t *substitution, span_t match) {
    for (const char *at = substitution->replacement; *at != '\0'; at++) {
        bool escaped = *at == '\\';
        at += escaped;
        sink_put(substitution->out, *at == '&' && !escaped ? match : (span_t){escaped && *at == 'n' ? "\n" : at, 1});
    }
}

static void substitute(const substitution_t *substitution, span_t line) {
    size_t printed = 0;
    bool replaced = false;
    for (size_t from = 0, to = 0;
         (substitution->every || !replaced) && shell_match(&substitution->pattern, line, &from, &to);) {
        // An empty match does not count where the last one ended.
        if (!replaced || to > printed) {
            sink_put(substitution->out, (span_t){line.bytes + printed, from - printed});
            put_replacement(substitution, (span_t){line.bytes + from, to - from});
            printed = to;
            replaced = true;
        }
        uint32_t code = 0;
        from =
            to > from ? to : to + (to < line.size ? utf8_decode((span_t){line.bytes + to, line.size - to}, &code) : 1);
    }
    sink_put(substitution->out, (span_t){line.bytes + printed, line.size - printed});
}

static void edit_input(shell_reader_t *reader, void *context) {
    substitution_t *substitution = context;
    span_t line;
    for (bool terminated = false; shell_next_text(reader, &line, &terminated);) {
        sink_put(substitution->out, (span_t){"\n", substitution->owes_newline});
        substitute(substitution, line);
        sink_put(substitution->out, (span_t){"\n", terminated});
        substitution->owes_newline = !terminated;
    }
}

// It is apart so that its frame and its caller's stay small.
__attribute__((noinline)) static bool edit_in_place(shell_call_t *call, substitution_t *substitution,
                                                    const char *word) {
    char path[CLAW_PATH_BYTES];
    claw_change_t change;
    shell_reader_t reader;
    if (!shell_path(call, word, path) ||
        !shell_went(call, claw_user_change(call->claw, &change, span_of(path), false, shell_why(call)))) {
        return false;
    }
    substitution->out = claw_writer_sink(&change.writer);
    substitution->owes_newline = false;
    bool opened = shell_reader_open(call, &reader, path);
    if (opened) {
        edit_input(&reader, substitution);
    }
    substitution->out = call->out;
    return shell_settle(call, &change, opened && shell_reader_close(&reader));
}

int shell_sed(shell_call_t *call) {
    shell_options_t options;
    substitution_t substitution = {.out = call->out};
    if (!shell_options(call, "Ei", 1, &options) ||
        !read_script(call, &substitution, shell_shift(call), shell_has(&options, 'E') ? 'E' : 'G')) {
        return SHELL_MISUSED;
    }
    if (!shell_has(&options, 'i')) {
        return shell_each_input(call, edit_input, &substitution);
    }
    bool all = true;
    for (int i = 1; i < call->argc; i++) {
        all = edit_in_place(call, &substitution, call->argv[i]) && all;
    }
    return call->argc == 1 ? shell_usage(call) : all ? SHELL_OK : SHELL_FAILED;
}
