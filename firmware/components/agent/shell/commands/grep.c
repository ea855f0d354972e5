#include "commands.h"

typedef struct {
    shell_options_t options;
    shell_pattern_t pattern;
    bool found;
} search_t;

static void put_origin(shell_reader_t *reader) {
    if (reader->call->argc > 2) {
        sink_print(reader->call->out, "%s:", reader->name);
    }
}

static void search_input(shell_reader_t *reader, void *context) {
    search_t *search = context;
    const shell_options_t *options = &search->options;
    sink_t out = reader->call->out;
    bool quiet = shell_has(options, 'q');
    bool first_only = quiet || shell_has(options, 'l');
    unsigned count = 0;
    span_t line;
    bool terminated = false;
    for (unsigned number = 1; !(first_only && count > 0) && shell_next_text(reader, &line, &terminated); number++) {
        if (shell_match(&search->pattern, line, &(size_t){0}, &(size_t){0}) == shell_has(options, 'v')) {
            continue;
        }
        count++;
        if (!first_only && !shell_has(options, 'c')) {
            put_origin(reader);
            if (shell_has(options, 'n')) {
                sink_print(out, "%u:", number);
            }
            sink_print(out, "%.*s\n", (int)line.size, line.bytes);
        }
    }
    search->found = search->found || count > 0;
    if (first_only && !quiet && count > 0) {
        sink_print(out, "%s\n", reader->name);
    } else if (!first_only && shell_has(options, 'c')) {
        put_origin(reader);
        sink_print(out, "%u\n", count);
    }
}

int shell_grep(shell_call_t *call) {
    search_t search = {0};
    if (!shell_options(call, "EFcilnqv", 1, &search.options)) {
        return SHELL_MISUSED;
    }
    const char *dialect = shell_has(&search.options, 'F') ? "F" : shell_has(&search.options, 'E') ? "E" : "G";
    if (!shell_compile(call, &search.pattern, shell_shift(call), *dialect)) {
        return SHELL_MISUSED;
    }
    search.pattern.any_case = shell_has(&search.options, 'i');
    if (shell_each_input(call, search_input, &search) != SHELL_OK) {
        return SHELL_MISUSED;
    }
    return shell_answer(call, search.found);
}
