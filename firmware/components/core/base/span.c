// Taking text apart.
#include <string.h>

#include "print.h"

static bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '\r' || letter == '\n';
}

static bool is_separator(char letter) {
    return is_blank(letter) || letter == ',';
}

bool span_to_number(span_t text, int64_t *number) {
    bool negative = text.size > 0 && text.bytes[0] == '-';
    if (text.size == negative || text.size - negative > 18) {
        return false;
    }
    int64_t value = 0;
    for (size_t i = negative; i < text.size; i++) {
        if (text.bytes[i] < '0' || text.bytes[i] > '9') {
            return false;
        }
        value = value * 10 + (text.bytes[i] - '0');
    }
    *number = negative ? -value : value;
    return true;
}

span_t span_whole(span_t text) {
    for (size_t back = 1; back < UTF8_MAX_BYTES && back <= text.size; back++) {
        char byte = text.bytes[text.size - back];
        if ((byte & 0xC0) != 0x80) {
            return (span_t){text.bytes, utf8_size(byte) > back ? text.size - back : text.size};
        }
    }
    return text;
}

span_t span_trim(span_t text) {
    while (text.size > 0 && is_blank(text.bytes[0])) {
        text = (span_t){text.bytes + 1, text.size - 1};
    }
    while (text.size > 0 && is_blank(text.bytes[text.size - 1])) {
        text.size--;
    }
    return text;
}

span_t span_word(span_t *rest) {
    while (rest->size > 0 && is_separator(rest->bytes[0])) {
        *rest = (span_t){rest->bytes + 1, rest->size - 1};
    }
    span_t word = {rest->bytes, 0};
    while (rest->size > 0 && !is_separator(rest->bytes[0])) {
        *rest = (span_t){rest->bytes + 1, rest->size - 1};
        word.size++;
    }
    return word;
}

bool span_is_among(span_t word, const char *list) {
    span_t rest = span_of(list);
    for (span_t next = span_word(&rest); next.size > 0; next = span_word(&rest)) {
        if (next.size == word.size && memcmp(next.bytes, word.bytes, word.size) == 0) {
            return true;
        }
    }
    return false;
}

bool span_is_name(span_t name, size_t most) {
    for (size_t i = 0; i < name.size; i++) {
        char letter = name.bytes[i];
        if (!(letter >= 'a' && letter <= 'z') && !(letter >= '0' && letter <= '9') && letter != '_' && letter != '-') {
            return false;
        }
    }
    return name.size >= 1 && name.size <= most;
}
