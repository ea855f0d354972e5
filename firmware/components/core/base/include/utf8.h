// UTF-8: decoding, encoding and cutting between characters.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define UTF8_MAX_BYTES 4
#define UTF8_REPLACEMENT 0xFFFDu

// A run of bytes that someone else owns. It may hold zero bytes and need not end in one.
typedef struct {
    const char *bytes;
    size_t size;
} span_t;

// Returns the span of a C string.
span_t span_of(const char *text);

// Reports whether a span holds exactly this text.
bool span_is(span_t span, const char *text);

// Returns how many characters a text has.
size_t utf8_count(span_t text);

// Returns the size that a character's first byte announces.
size_t utf8_size(char lead);

// Decodes the character at the start of a non-empty text and returns its size. A byte that starts no valid
// character reads as UTF8_REPLACEMENT of size 1.
size_t utf8_decode(span_t text, uint32_t *code);

// Writes a code point and returns its size.
size_t utf8_encode(uint32_t code, char out[UTF8_MAX_BYTES]);

// Copies as many whole characters as fit, ending at any zero byte, and terminates the copy.
void utf8_copy(char *out, size_t capacity, span_t text);
