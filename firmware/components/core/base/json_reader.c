#include "json_reader.h"

#include "contract_limits.h"
#include "json_plain.h"

_Static_assert(LIMIT_JSON_DEPTH <= 32, "json_reader_t.objects has one bit a level");

// What the next byte may be. Each step below consumes some input and returns a token, or JSON_MORE if it has none.
enum {
    WANT_VALUE,
    WANT_FIRST_VALUE, // or the end of an empty array
    WANT_KEY,
    WANT_FIRST_KEY, // or the end of an empty object
    WANT_COLON,
    WANT_COMMA, // or the end of the container, or of the document
    IN_STRING,
    IN_ESCAPE,
    IN_HEX,
    IN_SPLIT_CHARACTER,
    IN_NUMBER,
    IN_LITERAL,
    IS_BROKEN,
};

static const json_token_t no_token = {.kind = JSON_MORE};

static json_token_t refuse(json_reader_t *reader) {
    reader->state = IS_BROKEN;
    return (json_token_t){.kind = JSON_ERROR};
}

static span_t consume(json_reader_t *reader, size_t size) {
    span_t taken = {reader->input.bytes, size};
    reader->input.bytes += size;
    reader->input.size -= size;
    return taken;
}

static json_token_t piece(const json_reader_t *reader, span_t text, bool partial) {
    return (json_token_t){.kind = (json_kind_t)reader->kind, .text = text, .partial = partial};
}

// Strings.

static json_token_t piece_of_code(json_reader_t *reader, size_t offset, uint32_t code) {
    reader->state = IN_STRING;
    return piece(reader, (span_t){reader->scratch, offset + utf8_encode(code, reader->scratch + offset)}, true);
}

static bool is_common_escape(char name) {
    return name == '"' || name == '\\' || name == 'n' || name == 'r' || name == 't';
}

// Returns the size of the run of whole characters, needing no decoding, that starts the input. With keeps_escapes it is
// the run that json_writer.h would write just so.
static size_t plain_run(span_t input, bool keeps_escapes) {
    size_t size = 0;
    for (;;) {
        size += json_plain_size((span_t){input.bytes + size, input.size - size});
        span_t rest = {input.bytes + size, input.size - size};
        uint32_t code = 0;
        size_t next = rest.size > 0 && (uint8_t)rest.bytes[0] >= 0x80 ? utf8_decode(rest, &code) : 1;
        if (next > 1 && !(keeps_escapes && code == UTF8_REPLACEMENT)) {
            size += next;
        } else if (keeps_escapes && rest.size > 1 && rest.bytes[0] == '\\' && is_common_escape(rest.bytes[1])) {
            size += 2;
        } else {
            return size;
        }
    }
}

static json_token_t step_string(json_reader_t *reader) {
    if (reader->high != 0 && reader->input.bytes[0] != '\\') {
        reader->high = 0;
        return piece_of_code(reader, 0, UTF8_REPLACEMENT);
    }
    const char *start = reader->input.bytes;
    bool escape = reader->input.size > 1 && start[0] == '\\';
    bool keeps = reader->keeps_escapes;
    // An escaped quote or backslash is itself once the backslash before it is gone, so it starts the run.
    size_t first = escape && !keeps && (start[1] == '"' || start[1] == '\\');
    if (start[0] == '\\' && (reader->high != 0 || !(first || (escape && keeps && is_common_escape(start[1]))))) {
        consume(reader, 1);
        reader->state = IN_ESCAPE;
        return no_token;
    }
    consume(reader, 2 * first);
    size_t size = first + consume(reader, plain_run(reader->input, keeps)).size;
    json_token_t run = piece(reader, (span_t){start + first, size}, true);
    run.escaped = keeps;
    if (reader->input.size > 0 && reader->input.bytes[0] == '"') {
        consume(reader, 1);
        reader->state = reader->kind == JSON_KEY ? WANT_COLON : WANT_COMMA;
        run.partial = false;
    }
    if (run.text.size > 0 || !run.partial) {
        return run;
    }
    char byte = consume(reader, 1).bytes[0];
    if (utf8_size(byte) == 1) {
        return refuse(reader);
    }
    reader->state = IN_SPLIT_CHARACTER;
    reader->scratch[0] = byte;
    reader->count = 1;
    return no_token;
}

static json_token_t step_split_character(json_reader_t *reader) {
    reader->scratch[reader->count++] = consume(reader, 1).bytes[0];
    if (reader->count < utf8_size(reader->scratch[0])) {
        return no_token;
    }
    uint32_t code = 0;
    if (utf8_decode((span_t){reader->scratch, reader->count}, &code) == 1) {
        return refuse(reader);
    }
    return piece_of_code(reader, 0, code);
}

static json_token_t step_escape(json_reader_t *reader) {
    static const char names[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    char name = consume(reader, 1).bytes[0];
    if (name == 'u') {
        reader->state = IN_HEX;
        reader->unit = 0;
        reader->count = 0;
        return no_token;
    }
    size_t offset = reader->high != 0 ? utf8_encode(UTF8_REPLACEMENT, reader->scratch) : 0;
    reader->high = 0;
    for (size_t i = 0; names[i] != '\0'; i++) {
        if (names[i] == name) {
            return piece_of_code(reader, offset, (uint8_t)meanings[i]);
        }
    }
    return refuse(reader);
}

static json_token_t finish_unit(json_reader_t *reader) {
    uint32_t high = reader->high;
    uint32_t unit = reader->unit;
    bool is_low = (unit & 0xFC00) == 0xDC00;
    reader->high = 0;
    if (high != 0 && is_low) {
        return piece_of_code(reader, 0, 0x10000 + ((high & 0x3FF) << 10 | (unit & 0x3FF)));
    }
    size_t offset = high != 0 ? utf8_encode(UTF8_REPLACEMENT, reader->scratch) : 0;
    if ((unit & 0xFC00) == 0xD800) {
        reader->high = reader->unit;
        reader->state = IN_STRING;
        return piece(reader, (span_t){reader->scratch, offset}, true);
    }
    return piece_of_code(reader, offset, is_low ? UTF8_REPLACEMENT : unit);
}

static json_token_t step_hex(json_reader_t *reader) {
    while (reader->count < 4 && reader->input.size > 0) {
        int byte = (uint8_t)consume(reader, 1).bytes[0];
        int letter = byte | 0x20;
        if (byte >= '0' && byte <= '9') {
            reader->unit = (uint16_t)(reader->unit << 4 | (byte - '0'));
        } else if (letter >= 'a' && letter <= 'f') {
            reader->unit = (uint16_t)(reader->unit << 4 | (letter - 'a' + 10));
        } else {
            return refuse(reader);
        }
        reader->count++;
    }
    return reader->count == 4 ? finish_unit(reader) : no_token;
}

// Numbers and literals.

// The last thing read of a number. NUMBER_OVER is zero so that the table below need list only what may follow.
enum {
    NUMBER_OVER,
    NUMBER_START,
    NUMBER_MINUS,
    NUMBER_ZERO,
    NUMBER_WHOLE,
    NUMBER_POINT,
    NUMBER_FRACTION,
    NUMBER_E,
    NUMBER_E_SIGN,
    NUMBER_EXPONENT,
    NUMBER_PLACES,
};

static uint8_t number_after(uint8_t place, char byte) {
    static const struct {
        uint8_t zero, digit, minus, plus, point, e;
    } next[NUMBER_PLACES] = {
        [NUMBER_START] = {.zero = NUMBER_ZERO, .digit = NUMBER_WHOLE, .minus = NUMBER_MINUS},
        [NUMBER_MINUS] = {.zero = NUMBER_ZERO, .digit = NUMBER_WHOLE},
        [NUMBER_ZERO] = {.point = NUMBER_POINT, .e = NUMBER_E},
        [NUMBER_WHOLE] = {.zero = NUMBER_WHOLE, .digit = NUMBER_WHOLE, .point = NUMBER_POINT, .e = NUMBER_E},
        [NUMBER_POINT] = {.zero = NUMBER_FRACTION, .digit = NUMBER_FRACTION},
        [NUMBER_FRACTION] = {.zero = NUMBER_FRACTION, .digit = NUMBER_FRACTION, .e = NUMBER_E},
        [NUMBER_E] = {.zero = NUMBER_EXPONENT, .digit = NUMBER_EXPONENT, .minus = NUMBER_E_SIGN, .plus = NUMBER_E_SIGN},
        [NUMBER_E_SIGN] = {.zero = NUMBER_EXPONENT, .digit = NUMBER_EXPONENT},
        [NUMBER_EXPONENT] = {.zero = NUMBER_EXPONENT, .digit = NUMBER_EXPONENT},
    };
    switch (byte) {
    case '0':
        return next[place].zero;
    case '-':
        return next[place].minus;
    case '+':
        return next[place].plus;
    case '.':
        return next[place].point;
    case 'e':
    case 'E':
        return next[place].e;
    default:
        return byte >= '1' && byte <= '9' ? next[place].digit : (uint8_t)NUMBER_OVER;
    }
}

static json_token_t end_number(json_reader_t *reader, span_t text) {
    uint8_t place = reader->count;
    if (place != NUMBER_ZERO && place != NUMBER_WHOLE && place != NUMBER_FRACTION && place != NUMBER_EXPONENT) {
        return refuse(reader);
    }
    reader->state = WANT_COMMA;
    return piece(reader, text, false);
}

static json_token_t step_number(json_reader_t *reader) {
    for (size_t size = 0; size < reader->input.size; size++) {
        uint8_t place = number_after(reader->count, reader->input.bytes[size]);
        if (place == NUMBER_OVER) {
            return end_number(reader, consume(reader, size));
        }
        reader->count = place;
    }
    return piece(reader, consume(reader, reader->input.size), true);
}

static json_token_t step_literal(json_reader_t *reader) {
    if (consume(reader, 1).bytes[0] != *reader->literal++) {
        return refuse(reader);
    }
    if (*reader->literal != '\0') {
        return no_token;
    }
    reader->state = WANT_COMMA;
    return piece(reader, span_of(""), false);
}

// Structure.

static json_token_t begin_token(json_reader_t *reader, json_kind_t kind, uint8_t state, const char *literal) {
    reader->kind = (uint8_t)kind;
    reader->state = state;
    reader->literal = literal;
    return no_token;
}

static json_token_t open_container(json_reader_t *reader, bool object) {
    if (reader->depth == LIMIT_JSON_DEPTH) {
        return refuse(reader);
    }
    reader->objects = reader->objects << 1 | object;
    reader->depth++;
    reader->state = object ? WANT_FIRST_KEY : WANT_FIRST_VALUE;
    return (json_token_t){.kind = object ? JSON_OBJECT : JSON_ARRAY};
}

static json_token_t close_container(json_reader_t *reader, char bracket) {
    if (reader->depth == 0 || bracket != ((reader->objects & 1) ? '}' : ']')) {
        return refuse(reader);
    }
    reader->objects >>= 1;
    reader->depth--;
    reader->state = WANT_COMMA;
    return (json_token_t){.kind = JSON_CLOSE};
}

static json_token_t begin_value(json_reader_t *reader, char byte) {
    switch (byte) {
    case '{':
    case '[':
        return open_container(reader, byte == '{');
    case '"':
        return begin_token(reader, JSON_STRING, IN_STRING, NULL);
    case 't':
        return begin_token(reader, JSON_TRUE, IN_LITERAL, "rue");
    case 'f':
        return begin_token(reader, JSON_FALSE, IN_LITERAL, "alse");
    case 'n':
        return begin_token(reader, JSON_NULL, IN_LITERAL, "ull");
    default:
        return refuse(reader);
    }
}

static json_token_t step_structure(json_reader_t *reader) {
    uint8_t state = reader->state;
    bool wants_value = state == WANT_VALUE || state == WANT_FIRST_VALUE;
    char byte = reader->input.bytes[0];
    if (wants_value && (byte == '-' || (byte >= '0' && byte <= '9'))) {
        reader->count = NUMBER_START;
        return begin_token(reader, JSON_NUMBER, IN_NUMBER, NULL);
    }
    consume(reader, 1);
    if (byte == ' ' || byte == '\t' || byte == '\n' || byte == '\r') {
        return no_token;
    }
    if ((byte == '}' || byte == ']') && (state == WANT_FIRST_VALUE || state == WANT_FIRST_KEY || state == WANT_COMMA)) {
        return close_container(reader, byte);
    }
    if (wants_value) {
        return begin_value(reader, byte);
    }
    if (byte == '"' && (state == WANT_KEY || state == WANT_FIRST_KEY)) {
        begin_token(reader, JSON_KEY, IN_STRING, NULL);
        return reader->input.size > 0 ? step_string(reader) : no_token;
    }
    if (byte == ':' && state == WANT_COLON) {
        reader->state = WANT_VALUE;
    } else if (byte == ',' && state == WANT_COMMA && reader->depth > 0) {
        reader->state = (reader->objects & 1) ? WANT_KEY : WANT_VALUE;
    } else {
        return refuse(reader);
    }
    return no_token;
}

static json_token_t step_reader(json_reader_t *reader) {
    switch (reader->state) {
    case IN_STRING:
        return step_string(reader);
    case IN_ESCAPE:
        return step_escape(reader);
    case IN_HEX:
        return step_hex(reader);
    case IN_SPLIT_CHARACTER:
        return step_split_character(reader);
    case IN_NUMBER:
        return step_number(reader);
    case IN_LITERAL:
        return step_literal(reader);
    default:
        return step_structure(reader);
    }
}

void json_feed(json_reader_t *reader, span_t input) {
    reader->input = input;
}

void json_finish(json_reader_t *reader) {
    reader->finished = true;
}

json_token_t json_next(json_reader_t *reader) {
    if (reader->state == IS_BROKEN) {
        return refuse(reader);
    }
    while (reader->input.size > 0) {
        json_token_t token = step_reader(reader);
        if (token.kind != JSON_MORE) {
            return token;
        }
    }
    if (!reader->finished) {
        return no_token;
    }
    if (reader->state == IN_NUMBER) {
        return end_number(reader, span_of(""));
    }
    return reader->state == WANT_COMMA && reader->depth == 0 ? (json_token_t){.kind = JSON_DONE} : refuse(reader);
}
