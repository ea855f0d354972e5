#include "message.h"

#include <string.h>

#include "dial_state.h"
#include "json_reader.h"

typedef enum { FIELD_TEXT, FIELD_NUMBER, FIELD_OPTIONAL, FIELD_FLAG } field_type_t;

typedef struct {
    const char *key;
    field_type_t type;
    size_t offset;
} field_t;

#define FIELD(key, type, member) \
    { key, FIELD_##type, offsetof(message_t, member) }

static const field_t message_fields[] = {FIELD("t", TEXT, t),
                                         FIELD("act", TEXT, act),
                                         FIELD("button", TEXT, button),
                                         FIELD("code", NUMBER, code),
                                         FIELD("down", FLAG, down),
                                         FIELD("modifiers", NUMBER, modifiers),
                                         MESSAGE_FIELDS};

// These are read only inside a diag.act's act. An adapter's turn.started has a prompt of another type.
static const field_t act_fields[] = {FIELD("type", TEXT, act), FIELD("stop", FLAG, stop),
                                     FIELD("prompt", FLAG, prompt)};

static const field_t *find_field(const field_t *fields, size_t bytes, span_t key) {
    for (const field_t *field = fields; field < fields + bytes / sizeof *fields; field++) {
        if (span_is(key, field->key)) {
            return field;
        }
    }
    return NULL;
}

typedef struct {
    json_reader_t reader;
    char *free; // where the next token's text goes; decoding never lengthens it, so this trails the reader
    bool in_act;
} parser_t;

// Returns the next token with its pieces joined.
static json_token_t next_whole(parser_t *parser) {
    span_t text = {parser->free, 0};
    json_token_t token;
    do {
        token = json_next(&parser->reader);
        if (token.text.size > 0) {
            memmove(parser->free, token.text.bytes, token.text.size);
            parser->free += token.text.size;
            text.size += token.text.size;
        }
    } while (token.partial);
    token.text = text;
    return token;
}

// Skips the rest of the value that starts with this token.
static bool skip_value(parser_t *parser, json_token_t token) {
    int depth = 0;
    for (;; token = next_whole(parser)) {
        depth += (token.kind == JSON_OBJECT || token.kind == JSON_ARRAY) - (token.kind == JSON_CLOSE);
        if (token.kind == JSON_ERROR || depth == 0) {
            return token.kind != JSON_ERROR;
        }
    }
}

// Reads a number, dropping any fraction.
static bool read_number(json_token_t token, int64_t *number) {
    if (token.kind != JSON_NUMBER) {
        return false;
    }
    bool negative = token.text.bytes[0] == '-';
    bool whole = true;
    int64_t value = 0;
    for (size_t i = negative; i < token.text.size; i++) {
        char digit = token.text.bytes[i];
        whole = whole && digit != '.';
        value = whole ? value * 10 + (digit - '0') : value;
        if (digit == 'e' || digit == 'E' || value > UINT32_MAX) {
            return false;
        }
    }
    *number = negative ? -value : value;
    return true;
}

static bool read_field(field_type_t type, json_token_t value, void *out) {
    if (type == FIELD_NUMBER) {
        return read_number(value, out);
    }
    if (type == FIELD_OPTIONAL) {
        int64_t number = 0;
        bool valid = read_number(value, &number);
        *(optional_t *)out = (optional_t){(uint16_t)number, number >= 0 && number <= UINT16_MAX};
        return valid;
    }
    if (type == FIELD_TEXT) {
        *(span_t *)out = value.text;
        return value.kind == JSON_STRING;
    }
    *(bool *)out = value.kind == JSON_TRUE;
    return value.kind == JSON_TRUE || value.kind == JSON_FALSE;
}

static bool read_caps(parser_t *parser, message_t *message) {
    static const char *const names[] = {"answer", "approve", "stop", "prompt"};
    static const uint8_t bits[] = {DIAL_CAN_ANSWER, DIAL_CAN_APPROVE, DIAL_CAN_STOP, DIAL_CAN_PROMPT};
    json_token_t token;
    while ((token = next_whole(parser)).kind == JSON_STRING) {
        for (size_t i = 0; i < sizeof bits; i++) {
            if (span_is(token.text, names[i])) {
                message->caps |= bits[i];
            }
        }
    }
    return token.kind == JSON_CLOSE;
}

static bool read_row(parser_t *parser, const char *payload, message_row_t *row) {
    json_token_t key;
    span_t id = {payload, 0};
    int64_t age = 0;
    bool ok = true;
    while (ok && (key = next_whole(parser)).kind == JSON_KEY) {
        json_token_t value = next_whole(parser);
        if (value.kind == JSON_NULL) {
            continue;
        }
        if (span_is(key.text, "id")) {
            ok = read_field(FIELD_TEXT, value, &id);
        } else if (span_is(key.text, "age")) {
            ok = read_number(value, &age);
        } else {
            ok = skip_value(parser, value);
        }
    }
    *row = (message_row_t){(uint16_t)(id.bytes - payload), (uint16_t)id.size, (uint32_t)age};
    return ok && key.kind == JSON_CLOSE;
}

static bool read_rows(parser_t *parser, message_t *message) {
    json_token_t token;
    while ((token = next_whole(parser)).kind == JSON_OBJECT) {
        if (message->row_count == LIMIT_SESSIONS ||
            !read_row(parser, message->payload, &message->rows[message->row_count++])) {
            return false;
        }
    }
    return token.kind == JSON_CLOSE;
}

static bool read_member(parser_t *parser, message_t *message, span_t key, json_token_t value) {
    // With two types, the dial could take a message for something other than what its sender had checked.
    if (span_is(key, "t") && message->t.bytes != NULL) {
        return false;
    }
    if (value.kind == JSON_NULL) {
        return true;
    }
    if (span_is(key, "caps")) {
        message->has_caps = true;
        return value.kind == JSON_ARRAY && read_caps(parser, message);
    }
    if (span_is(key, "rows")) {
        return value.kind == JSON_ARRAY && read_rows(parser, message);
    }
    const field_t *field = find_field(message_fields, sizeof message_fields, key);
    if (field == NULL && parser->in_act) {
        field = find_field(act_fields, sizeof act_fields, key);
    }
    return field != NULL ? read_field(field->type, value, (char *)message + field->offset) : skip_value(parser, value);
}

bool message_read(message_t *message, char *payload, size_t size) {
    parser_t parser = {.free = payload};
    memset(message, 0, sizeof *message);
    message->payload = payload;
    json_feed(&parser.reader, (span_t){payload, size});
    json_finish(&parser.reader);
    if (next_whole(&parser).kind != JSON_OBJECT) {
        return false;
    }
    // The members of p, of act and of an adapter's usage count as the message's own.
    for (;;) {
        json_token_t key = next_whole(&parser);
        if (key.kind == JSON_CLOSE) {
            parser.in_act = false;
            continue;
        }
        if (key.kind != JSON_KEY) {
            return key.kind == JSON_DONE && message->t.size > 0;
        }
        json_token_t value = next_whole(&parser);
        bool nested = value.kind == JSON_OBJECT &&
                      (span_is(key.text, "p") || span_is(key.text, "act") || span_is(key.text, "usage"));
        parser.in_act = parser.in_act || (nested && span_is(key.text, "act"));
        if (!nested && !read_member(&parser, message, key.text, value)) {
            return false;
        }
    }
}

#define DETAIL(type, member) \
    { FIELD_##type, offsetof(message_t, member), offsetof(dial_details_t, member), sizeof details->member }

void message_copy_details(const message_t *message, dial_details_t *details) {
    static const struct {
        field_type_t type;
        size_t from, to, size;
    } fields[] = {DETAIL_FIELDS};
    if (!message->partial) {
        *details = (dial_details_t){0};
    }
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
        const void *from = (const char *)message + fields[i].from;
        char *to = (char *)details + fields[i].to;
        if (fields[i].type == FIELD_TEXT && ((const span_t *)from)->size > 0) {
            utf8_copy(to, fields[i].size, *(const span_t *)from);
        } else if (fields[i].type == FIELD_FLAG ||
                   (fields[i].type == FIELD_OPTIONAL && ((const optional_t *)from)->known)) {
            memcpy(to, from, fields[i].size);
        }
    }
}
