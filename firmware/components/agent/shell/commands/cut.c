#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "commands.h"

typedef struct {
    char delimiter;
    const char *list;
} fields_t;

// Reads a number if one stands here.
static unsigned long read_bound(const char **at, unsigned long absent) {
    size_t digits = strspn(*at, "0123456789");
    unsigned long bound = digits > 0 ? strtoul(*at, NULL, 10) : absent;
    *at += digits;
    return bound;
}

// Returns 1 if a list such as "1,3-5,8-" holds the field, 0 if not, and -1 if it is malformed.
static int list_holds(const char *list, unsigned long field) {
    int holds = 0;
    do {
        const char *start = list;
        unsigned long first = read_bound(&list, 1);
        unsigned long last = first;
        if (*list == '-') {
            list++;
            last = read_bound(&list, ULONG_MAX);
        }
        if (list == start + (*start == '-') || first == 0 || last < first || (*list != ',' && *list != '\0')) {
            return -1;
        }
        holds |= field >= first && field <= last;
    } while (*list++ == ',');
    return holds;
}

static void cut_line(sink_t out, const fields_t *fields, span_t line) {
    const char *end = line.bytes + line.size;
    bool any = false;
    for (unsigned long field = 1;; field++) {
        const char *stop = memchr(line.bytes, fields->delimiter, (size_t)(end - line.bytes));
        if (list_holds(fields->list, field) > 0 || (field == 1 && stop == NULL)) {
            sink_put(out, (span_t){&fields->delimiter, any});
            sink_put(out, (span_t){line.bytes, (size_t)((stop != NULL ? stop : end) - line.bytes)});
            any = true;
        }
        if (stop == NULL) {
            break;
        }
        line.bytes = stop + 1;
    }
    sink_print(out, "\n");
}

static void cut_input(shell_reader_t *reader, void *context) {
    span_t line;
    for (bool terminated = false; shell_next_text(reader, &line, &terminated);) {
        cut_line(reader->call->out, context, line);
    }
}

int shell_cut(shell_call_t *call) {
    shell_options_t options;
    if (!shell_options(call, "d:f:", 0, &options)) {
        return SHELL_MISUSED;
    }
    const char *delimiter = shell_has(&options, 'd') ? options.values[0] : "\t";
    fields_t fields = {delimiter[0], options.values[1]};
    if (strlen(delimiter) != 1 || fields.list == NULL || list_holds(fields.list, 1) < 0) {
        return shell_usage(call);
    }
    return shell_each_input(call, cut_input, &fields);
}
