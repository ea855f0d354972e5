// JSON values as spans of a text that has been checked, so that finding them needs no memory and no error paths.
#include <string.h>

#include "internal.h"
#include "json_reader.h"

static json_reader_t reader_of(span_t text) {
    json_reader_t reader = {0};
    json_feed(&reader, text);
    json_finish(&reader);
    return reader;
}

bool value_is_json(span_t text) {
    json_reader_t reader = reader_of(text);
    for (;;) {
        json_kind_t kind = json_next(&reader).kind;
        if (kind == JSON_DONE || kind == JSON_ERROR) {
            return kind == JSON_DONE;
        }
    }
}

bool value_is(span_t value, char kind) {
    return value.size > 0 && value.bytes[0] == kind;
}

span_t value_inside(span_t value) {
    bool nests = value_is(value, VALUE_ARRAY) || value_is(value, VALUE_OBJECT);
    return nests ? (span_t){value.bytes + 1, value.size - 2} : (span_t){0};
}

static bool is_separator(char c) {
    return (unsigned char)c <= ' ' || c == ',' || c == ':';
}

static size_t value_size(span_t text) {
    size_t at = 0;
    int depth = 0;
    bool quoted = false;
    for (; at < text.size && (quoted || depth > 0 || !is_separator(text.bytes[at])); at++) {
        char c = text.bytes[at];
        if (c == '\\') {
            at++;
        } else if (c == '"') {
            quoted = !quoted;
        } else if (!quoted) {
            depth += (c == '{' || c == '[') - (c == '}' || c == ']');
        }
    }
    return at;
}

bool value_next(span_t *rest, span_t *value) {
    while (rest->size > 0 && is_separator(rest->bytes[0])) {
        *rest = (span_t){rest->bytes + 1, rest->size - 1};
    }
    if (rest->size == 0) {
        return false;
    }
    size_t size = value_size(*rest);
    *value = (span_t){rest->bytes, rest->bytes[0] == 'n' ? 0 : size};
    *rest = (span_t){rest->bytes + size, rest->size - size};
    return true;
}

span_t value_member(span_t object, const char *key) {
    span_t found = {0};
    span_t name;
    span_t value;
    span_t rest = value_is(object, VALUE_OBJECT) ? value_inside(object) : (span_t){0};
    while (value_next(&rest, &name) && value_next(&rest, &value)) {
        found = value_says(name, key) ? value : found;
    }
    return found;
}

size_t value_write(span_t string, sink_t sink) {
    json_reader_t reader = reader_of(string);
    size_t size = 0;
    for (json_token_t token; (token = json_next(&reader)).kind == JSON_STRING; size += token.text.size) {
        if (sink.write != NULL && token.text.size > 0) {
            sink.write(sink.context, token.text.bytes, token.text.size);
        }
    }
    return size;
}

static void append_piece(void *end, const void *bytes, size_t size) {
    memcpy(*(char **)end, bytes, size);
    *(char **)end += size;
}

bool value_copy(span_t string, char *out, size_t capacity) {
    char *end = out;
    bool fits = value_is(string, VALUE_STRING) && value_write(string, (sink_t){0}) < capacity;
    if (fits) {
        value_write(string, (sink_t){append_piece, (void *)&end});
    }
    *end = '\0';
    return fits && out + strlen(out) == end;
}

bool value_says(span_t string, const char *text) {
    char copy[24];
    return value_copy(string, copy, sizeof copy) && strcmp(copy, text) == 0;
}

bool value_number(span_t value, uint32_t *number) {
    int64_t sum = 0;
    for (size_t i = 0; i < value.size; i++) {
        sum = sum * 10 + (value.bytes[i] - '0');
        if (value.bytes[i] < '0' || value.bytes[i] > '9' || sum > INT32_MAX) {
            return false;
        }
    }
    *number = (uint32_t)sum;
    return true;
}
