// Text on its way to a sink or a fixed buffer.
#pragma once

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>

#include "sink.h"
#include "utf8.h"

#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

// A sink with no write function discards.
void sink_put(sink_t sink, span_t text);

// Formats without a buffer, so nothing is cut. It knows %s, %.*s, %c, %%, %lld, and %d, %u and %x with a width.
void sink_print(sink_t sink, const char *format, ...) PRINTF_LIKE(2);
void sink_vprint(sink_t sink, const char *format, va_list *arguments);

// A buffer that is always terminated. What does not fit is cut between characters, and so is all that follows it.
typedef struct {
    char *bytes;
    size_t capacity;
    size_t size;
    bool cut;
} text_buffer_t;

text_buffer_t text_buffer(char *bytes, size_t capacity);
sink_t text_buffer_sink(text_buffer_t *buffer);

#define TEXT_BUFFER(array) text_buffer(array, sizeof(array))

// Formats into an array, and returns false if the text was cut.
bool text_format(char *out, size_t capacity, const char *format, ...) PRINTF_LIKE(3);

// Reads a whole decimal number of up to 18 digits, with an optional minus sign.
bool span_to_number(span_t text, int64_t *number);

// Drops a character that the end of the text cuts short.
span_t span_whole(span_t text);

// Drops white space from both ends.
span_t span_trim(span_t text);

// Takes the next run of characters that are neither white space nor commas off *rest. It is empty at the end.
span_t span_word(span_t *rest);

// Reports whether a word is one of a list such as "on, off".
bool span_is_among(span_t word, const char *list);

// Reports whether a name suits a file or a table: 1 to most of a-z, 0-9, _ and -.
bool span_is_name(span_t name, size_t most);
