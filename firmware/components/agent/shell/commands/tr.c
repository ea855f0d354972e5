#include <string.h>

#include "commands.h"

// The bytes of a set in their order, in one of the shell's text buffers.
typedef struct {
    char *bytes;
    size_t size;
} set_t;

char shell_unescape(const char **at) {
    static const char letters[] = "abefnrtv\\";
    if (**at != '\\') {
        return *(*at)++;
    }
    const char *letter = *++*at != '\0' ? strchr(letters, **at) : NULL;
    if (letter != NULL) {
        ++*at;
        return "\a\b\x1b\f\n\r\t\v\\"[letter - letters];
    }
    int code = 0;
    int digits = 0;
    for (; digits < 3 && **at >= '0' && **at <= '7'; digits++) {
        code = code * 8 + *(*at)++ - '0';
    }
    return (char)(digits > 0 ? code : '\\');
}

static bool add_range(set_t *set, uint8_t first, uint8_t last) {
    if (first > last || set->size + (size_t)(last - first) >= SHELL_TEXT_BYTES) {
        return false;
    }
    for (int byte = first; byte <= last; byte++) {
        set->bytes[set->size++] = (char)byte;
    }
    return true;
}

// In a set, a backslash before any other character stands for nothing.
static uint8_t read_member(const char **at) {
    const char *start = *at;
    char member = shell_unescape(at);
    return (uint8_t)(*start == '\\' && *at == start + 1 && **at != '\0' ? *(*at)++ : member);
}

// A character of several bytes would be taken apart, so none is allowed.
static bool read_set(set_t *set, const char *at) {
    bool sound = true;
    for (const char *each = at; *each != '\0'; each++) {
        sound = sound && (uint8_t)*each < 0x80;
    }
    while (sound && *at != '\0') {
        const char *ranges = NULL;
        at += shell_named_class(at, &ranges);
        if (ranges == NULL) {
            sound = strncmp(at, "[:", 2) != 0;
            uint8_t first = read_member(&at);
            bool range = at[0] == '-' && at[1] != '\0';
            at += range;
            sound = sound && add_range(set, first, range ? read_member(&at) : first);
        }
        for (; sound && ranges != NULL && *ranges != '\0'; ranges += 2) {
            sound = add_range(set, (uint8_t)ranges[0], (uint8_t)ranges[1]);
        }
    }
    return sound;
}

// Returns what a byte becomes, or -1 if it is deleted. Of repeated members the last counts.
static int translate(int byte, set_t from, set_t to, bool deleting) {
    for (size_t i = from.size; i-- > 0;) {
        if ((uint8_t)from.bytes[i] == byte) {
            return deleting ? -1 : to.size == 0 ? byte : (uint8_t)to.bytes[i < to.size ? i : to.size - 1];
        }
    }
    return byte;
}

int shell_tr(shell_call_t *call) {
    shell_options_t options;
    if (!shell_options(call, "ds", 1, &options)) {
        return SHELL_MISUSED;
    }
    bool deleting = shell_has(&options, 'd');
    bool squeezing = shell_has(&options, 's');
    bool two = call->argc == 3;
    if (call->argc > 3 || (two ? (deleting && !squeezing) || call->argv[2][0] == '\0' : deleting == squeezing)) {
        return shell_usage(call);
    }
    set_t from = {call->shell->work->text[0], 0};
    set_t to = {call->shell->work->text[1], 0};
    if (!read_set(&from, call->argv[1]) || (two && !read_set(&to, call->argv[2]))) {
        return shell_fail(call, "a set has ASCII characters, rising ranges and [:classes:]. For other text use sed.");
    }
    set_t squeezed = two ? to : from;
    shell_reader_t reader;
    shell_reader_open(call, &reader, "-");
    for (int byte = 0, last = -1; (byte = shell_next_byte(&reader)) >= 0;) {
        byte = translate(byte, from, to, deleting);
        if (byte >= 0 && !(squeezing && byte == last && memchr(squeezed.bytes, byte, squeezed.size) != NULL)) {
            sink_print(call->out, "%c", byte);
            last = byte;
        }
    }
    return shell_reader_close(&reader) ? SHELL_OK : SHELL_FAILED;
}
