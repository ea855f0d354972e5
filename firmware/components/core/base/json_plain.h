// The inner loop of both the JSON reader and the writer.
#pragma once

#include "utf8.h"

// Returns how many bytes at the start of a text are ASCII that stands for itself in a JSON string.
static inline size_t json_plain_size(span_t text) {
    size_t size = 0;
    // A bit for each byte from the space to DEL, but for the quote and the backslash.
    static const uint32_t plain[8] = {0, 0xFFFFFFFB, 0xEFFFFFFF, 0xFFFFFFFF};
    while (size < text.size && (plain[(uint8_t)text.bytes[size] >> 5] >> (text.bytes[size] & 31) & 1) != 0) {
        size++;
    }
    return size;
}
