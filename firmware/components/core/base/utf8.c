#include "utf8.h"

#include <string.h>

span_t span_of(const char *text) {
    return (span_t){text, strlen(text)};
}

bool span_is(span_t span, const char *text) {
    return span.size == strlen(text) && (span.size == 0 || memcmp(span.bytes, text, span.size) == 0);
}

size_t utf8_size(char lead) {
    uint8_t byte = (uint8_t)lead;
    if (byte < 0xC0) {
        return 1;
    }
    if (byte < 0xE0) {
        return 2;
    }
    return byte < 0xF0 ? 3 : 4;
}

size_t utf8_decode(span_t text, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)text.bytes[0];
    size_t size = utf8_size(text.bytes[0]);
    *code = lead < 0x80 ? lead : UTF8_REPLACEMENT;
    if (size == 1 || size > text.size || lead > 0xF4) {
        return 1;
    }
    uint32_t value = lead & (0x7Fu >> size);
    for (size_t i = 1; i < size; i++) {
        uint8_t byte = (uint8_t)text.bytes[i];
        if ((byte & 0xC0) != 0x80) {
            return 1;
        }
        value = value << 6 | (byte & 0x3Fu);
    }
    if (value < smallest[size] || value > 0x10FFFF || (value >= 0xD800 && value <= 0xDFFF)) {
        return 1;
    }
    *code = value;
    return size;
}

size_t utf8_encode(uint32_t code, char out[UTF8_MAX_BYTES]) {
    if (code < 0x80) {
        out[0] = (char)code;
        return 1;
    }
    size_t size = 2u + (code >= 0x800) + (code >= 0x10000);
    for (size_t i = size - 1; i > 0; i--) {
        out[i] = (char)(0x80 | (code & 0x3F));
        code >>= 6;
    }
    out[0] = (char)((0xF00u >> size | code) & 0xFF);
    return size;
}

void utf8_copy(char *out, size_t capacity, span_t text) {
    size_t size = 0;
    while (size < text.size && text.bytes[size] != '\0') {
        uint32_t code = 0;
        size_t next = utf8_decode((span_t){text.bytes + size, text.size - size}, &code);
        if (size + next >= capacity) {
            break;
        }
        memcpy(out + size, text.bytes + size, next);
        size += next;
    }
    out[size] = '\0';
}

size_t utf8_count(span_t text) {
    size_t count = 0;
    for (size_t i = 0; i < text.size; i++) {
        count += (text.bytes[i] & 0xC0) != 0x80;
    }
    return count;
}
