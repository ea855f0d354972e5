// The text commands. They do what GNU's do, for the options that they have.
#include <string.h>

#include "commands.h"

static int echo_words(shell_call_t *call) {
    int first = 1;
    bool newline = true;
    bool escapes = false;
    for (; first < call->argc && span_is_among(span_of(call->argv[first]), "-n, -e, -ne, -en"); first++) {
        newline = newline && strchr(call->argv[first], 'n') == NULL;
        escapes = escapes || strchr(call->argv[first], 'e') != NULL;
    }
    for (int i = first; i < call->argc; i++) {
        sink_print(call->out, "%s%s", i > first ? " " : "", escapes ? "" : call->argv[i]);
        for (const char *at = call->argv[i]; escapes && *at != '\0';) {
            sink_print(call->out, "%c", shell_unescape(&at));
        }
    }
    sink_print(call->out, "%s", newline ? "\n" : "");
    return SHELL_OK;
}

enum { LINES, WORDS, BYTES, COUNTS };

typedef struct {
    shell_options_t options;
    int64_t totals[COUNTS];
} counter_t;

static void print_counts(shell_call_t *call, const counter_t *counter, const int64_t counts[COUNTS], const char *name) {
    const char *gap = "";
    for (int i = 0; i < COUNTS; i++) {
        if (counter->options.given == 0 || shell_has(&counter->options, "lwc"[i])) {
            sink_print(call->out, "%s%lld", gap, (long long)counts[i]);
            gap = " ";
        }
    }
    sink_print(call->out, "%s%s\n", call->argc > 1 ? " " : "", call->argc > 1 ? name : "");
}

static void count_input(shell_reader_t *reader, void *context) {
    counter_t *counter = context;
    int64_t counts[COUNTS] = {0};
    bool in_word = false;
    for (int byte = 0; (byte = shell_next_byte(reader)) >= 0; counts[BYTES]++) {
        bool blank = byte == ' ' || (byte >= '\t' && byte <= '\r');
        counts[LINES] += byte == '\n';
        counts[WORDS] += !blank && !in_word;
        in_word = !blank;
    }
    for (int i = 0; i < COUNTS; i++) {
        counter->totals[i] += counts[i];
    }
    print_counts(reader->call, counter, counts, reader->name);
}

static int count_words(shell_call_t *call) {
    counter_t counter = {0};
    if (!shell_options(call, "lwc", 0, &counter.options)) {
        return SHELL_MISUSED;
    }
    int status = shell_each_input(call, count_input, &counter);
    if (call->argc > 2) {
        print_counts(call, &counter, counter.totals, "total");
    }
    return status;
}

static void print_run(shell_call_t *call, const shell_options_t *options, span_t line, unsigned count) {
    if (count > 0 && !shell_has(options, count > 1 ? 'u' : 'd')) {
        if (shell_has(options, 'c')) {
            sink_print(call->out, "%7u ", count);
        }
        sink_print(call->out, "%.*s\n", (int)line.size, line.bytes);
    }
}

static void fold_input(shell_reader_t *reader, void *context) {
    char *kept = reader->call->shell->work->text[1];
    span_t last = {kept, 0};
    span_t line;
    unsigned count = 0;
    for (bool terminated = false; shell_next_text(reader, &line, &terminated); count++) {
        if (line.size != last.size || memcmp(line.bytes, kept, line.size) != 0) {
            print_run(reader->call, context, last, count);
            memcpy(kept, line.bytes, line.size);
            last.size = line.size;
            count = 0;
        }
    }
    print_run(reader->call, context, last, count);
}

static int fold_repeats(shell_call_t *call) {
    shell_options_t options;
    if (!shell_options(call, "cdu", 0, &options)) {
        return SHELL_MISUSED;
    }
    return call->argc > 2 ? shell_usage(call) : shell_each_input(call, fold_input, &options);
}

const shell_command_t shell_text_commands[] = {
    {"echo", "[-ne] [WORD...]", "Prints its words.", echo_words, false},
    {"head", "[-n N | -c N] [FILE...]", "Prints the first lines or bytes.", shell_head, false},
    {"tail", "[-n [+]N | -c [+]N] [FILE...]", "Prints the last lines or bytes.", shell_tail, false},
    {"wc", "[-lwc] [FILE...]", "Counts lines, words and bytes.", count_words, false},
    {"grep", "[-EFcilnqv] PATTERN [FILE...]", "Prints the lines that match.", shell_grep, false},
    {"sed", "[-Ei] s/OLD/NEW/[g] [FILE...]", "Replaces text, with -i in the file itself.", shell_sed, false},
    {"sort", "[-nru] [FILE...]", "Sorts lines by their bytes, or by number.", shell_sort, false},
    {"uniq", "[-cdu] [FILE]", "Folds repeated lines into one.", fold_repeats, false},
    {"cut", "[-d C] -f LIST [FILE...]", "Prints some fields of each line, such as 1,3-.", shell_cut, false},
    {"tr", "[-ds] SET [SET]", "Replaces, deletes or squeezes ASCII characters.", shell_tr, false},
    {0},
};
