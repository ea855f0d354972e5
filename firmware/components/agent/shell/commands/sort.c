// Sorts in the arena: the text fills it from the start, and the list of lines from the end.
#include <string.h>

#include "commands.h"
#include "shell/arena.h"

typedef struct {
    uint32_t offset, size;
} line_t;

typedef struct {
    shell_options_t options;
    char *text;
    uint32_t size;
    line_t *lines; // the last that was read is first
    size_t count;
    bool full;
} sorter_t;

static void gather_lines(shell_reader_t *reader, void *context) {
    sorter_t *sorter = context;
    bool mid_line = false;
    for (int byte = 0; !sorter->full && (byte = shell_next_byte(reader)) >= 0; mid_line = byte != '\n') {
        sorter->full = (size_t)((char *)sorter->lines - sorter->text) - sorter->size <= sizeof(line_t);
        if (!sorter->full && !mid_line) {
            *--sorter->lines = (line_t){sorter->size, 0};
            sorter->count++;
        }
        if (!sorter->full && byte != '\n') {
            sorter->text[sorter->size++] = (char)byte;
            sorter->lines->size++;
        }
    }
}

static int compare_bytes(span_t a, span_t b) {
    int order = memcmp(a.bytes, b.bytes, a.size < b.size ? a.size : b.size);
    return order != 0 ? order : (a.size > b.size) - (a.size < b.size);
}

// Takes a run of these characters off the start of a text.
static span_t take_run(span_t *text, const char *characters, size_t most) {
    span_t run = {text->bytes, 0};
    while (run.size < text->size && run.size < most && text->bytes[run.size] != '\0' &&
           strchr(characters, text->bytes[run.size]) != NULL) {
        run.size++;
    }
    *text = (span_t){text->bytes + run.size, text->size - run.size};
    return run;
}

// A number stays in its digits, so that none is too long to compare exactly.
typedef struct {
    int sign;
    span_t whole, fraction;
} number_t;

static number_t read_leading_number(span_t text) {
    number_t number;
    take_run(&text, " \t", SIZE_MAX);
    bool negative = take_run(&text, "-", 1).size > 0;
    take_run(&text, "0", SIZE_MAX);
    number.whole = take_run(&text, "0123456789", SIZE_MAX);
    bool point = take_run(&text, ".", 1).size > 0;
    number.fraction = take_run(&text, "0123456789", point ? SIZE_MAX : 0);
    while (number.fraction.size > 0 && number.fraction.bytes[number.fraction.size - 1] == '0') {
        number.fraction.size--;
    }
    number.sign = number.whole.size + number.fraction.size == 0 ? 0 : negative ? -1 : 1;
    return number;
}

static int compare_numbers(number_t a, number_t b) {
    if (a.sign != b.sign) {
        return a.sign - b.sign;
    }
    int order = (a.whole.size > b.whole.size) - (a.whole.size < b.whole.size);
    order = order != 0 ? order : compare_bytes(a.whole, b.whole);
    return a.sign * (order != 0 ? order : compare_bytes(a.fraction, b.fraction));
}

static span_t text_of(const sorter_t *sorter, size_t index) {
    return (span_t){sorter->text + sorter->lines[index].offset, sorter->lines[index].size};
}

static int compare_lines(const sorter_t *sorter, size_t i, size_t j) {
    span_t a = text_of(sorter, i);
    span_t b = text_of(sorter, j);
    bool numeric = shell_has(&sorter->options, 'n');
    int order = numeric ? compare_numbers(read_leading_number(a), read_leading_number(b)) : 0;
    order = order != 0 || (numeric && shell_has(&sorter->options, 'u')) ? order : compare_bytes(a, b);
    return shell_has(&sorter->options, 'r') ? -order : order;
}

// Equal lines keep their order, which decides the one that -u keeps. An empty line shares its offset with the next.
static bool comes_before(const sorter_t *sorter, size_t i, size_t j) {
    int order = compare_lines(sorter, i, j);
    line_t a = sorter->lines[i];
    line_t b = sorter->lines[j];
    return order != 0 ? order < 0 : a.offset != b.offset ? a.offset < b.offset : a.size < b.size;
}

static void swap_lines(sorter_t *sorter, size_t i, size_t j) {
    line_t line = sorter->lines[i];
    sorter->lines[i] = sorter->lines[j];
    sorter->lines[j] = line;
}

static void sift_down(sorter_t *sorter, size_t parent, size_t count) {
    for (size_t child = 0; (child = 2 * parent + 1) < count; parent = child) {
        child += child + 1 < count && comes_before(sorter, child, child + 1);
        if (!comes_before(sorter, parent, child)) {
            return;
        }
        swap_lines(sorter, parent, child);
    }
}

// A C library's qsort may recurse or use the heap, and a heap sort does neither.
static void print_sorted(sorter_t *sorter, sink_t out) {
    for (size_t i = sorter->count / 2; i-- > 0;) {
        sift_down(sorter, i, sorter->count);
    }
    for (size_t i = sorter->count; i-- > 1;) {
        swap_lines(sorter, 0, i);
        sift_down(sorter, 0, i);
    }
    for (size_t i = 0; i < sorter->count; i++) {
        if (i == 0 || !shell_has(&sorter->options, 'u') || compare_lines(sorter, i - 1, i) != 0) {
            sink_put(out, text_of(sorter, i));
            sink_print(out, "\n");
        }
    }
}

int shell_sort(shell_call_t *call) {
    sorter_t sorter = {0};
    shell_lease_t lease;
    if (!shell_options(call, "nru", 0, &sorter.options)) {
        return SHELL_MISUSED;
    }
    if (!shell_lease(call, "sort", 1024, SIZE_MAX, &lease)) {
        return SHELL_FAILED;
    }
    sorter.text = lease.bytes;
    sorter.lines = (line_t *)lease.bytes + lease.size / sizeof(line_t);
    int status = shell_each_input(call, gather_lines, &sorter);
    if (sorter.full) {
        status = shell_fail(call, "the input does not fit in the %u KB of free memory. Sort it on the computer.",
                            (unsigned)(lease.size / 1024));
    } else if (status == SHELL_OK) {
        print_sorted(&sorter, call->out);
    }
    shell_release(call->shell);
    return status;
}
