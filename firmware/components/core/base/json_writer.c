#include "json_writer.h"

#include <string.h>

#include "json_plain.h"
#include "print.h"

static void put_raw(json_writer_t *writer, span_t text) {
    writer->size += text.size;
    if (writer->sink.write != NULL && text.size > 0) {
        writer->sink.write(writer->sink.context, text.bytes, text.size);
    }
}

#define ESCAPE_BYTES 6

// Returns the size of the escape.
static size_t write_escape(uint32_t code, char out[ESCAPE_BYTES]) {
    static const char names[] = {['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['"'] = '"', ['\\'] = '\\'};
    out[0] = '\\';
    if (code < sizeof names && names[code] != '\0') {
        out[1] = names[code];
        return 2;
    }
    out[1] = 'u';
    for (size_t i = ESCAPE_BYTES; i-- > 2; code >>= 4) {
        out[i] = "0123456789abcdef"[code & 15];
    }
    return ESCAPE_BYTES;
}

// Escapes and the short runs between them are gathered, since a sink costs more by the call than by the byte.
static void put_escaped(json_writer_t *writer, span_t text) {
    char gathered[64];
    size_t held = 0;
    size_t written = 0;
    for (size_t at = 0; (at += json_plain_size((span_t){text.bytes + at, text.size - at})) < text.size;) {
        uint32_t code = (uint8_t)text.bytes[at];
        size_t size = code < 0x80 ? 1 : utf8_decode((span_t){text.bytes + at, text.size - at}, &code);
        if (code < 0x80 || code == UTF8_REPLACEMENT) {
            span_t run = {text.bytes + written, at - written};
            if (held + run.size + ESCAPE_BYTES > sizeof gathered) {
                put_raw(writer, (span_t){gathered, held});
                put_raw(writer, run);
                held = run.size = 0;
            }
            memcpy(gathered + held, run.bytes, run.size);
            held += run.size;
            held += write_escape(code, gathered + held);
            written = at + size;
        }
        at += size;
    }
    put_raw(writer, (span_t){gathered, held});
    put_raw(writer, (span_t){text.bytes + written, text.size - written});
}

static void put_quoted(json_writer_t *writer, span_t text) {
    put_raw(writer, span_of("\""));
    put_escaped(writer, text);
    put_raw(writer, span_of("\""));
}

static void put_key(json_writer_t *writer, const char *key) {
    if (writer->after_value) {
        put_raw(writer, span_of(","));
    }
    if (key != NULL) {
        put_quoted(writer, span_of(key));
        put_raw(writer, span_of(":"));
    }
    writer->after_value = true;
}

static void put_bracket(json_writer_t *writer, const char *bracket, bool closing) {
    put_raw(writer, span_of(bracket));
    writer->after_value = closing;
}

void json_begin_object(json_writer_t *writer, const char *key) {
    put_key(writer, key);
    put_bracket(writer, "{", false);
}

void json_end_object(json_writer_t *writer) {
    put_bracket(writer, "}", true);
}

void json_begin_array(json_writer_t *writer, const char *key) {
    put_key(writer, key);
    put_bracket(writer, "[", false);
}

void json_end_array(json_writer_t *writer) {
    put_bracket(writer, "]", true);
}

void json_put_string(json_writer_t *writer, const char *key, const char *text) {
    put_key(writer, key);
    put_quoted(writer, span_of(text));
}

static void write_escaped(void *writer, const void *bytes, size_t size) {
    put_escaped(writer, (span_t){bytes, size});
}

static void write_raw(void *writer, const void *bytes, size_t size) {
    put_raw(writer, (span_t){bytes, size});
}

sink_t json_begin_string(json_writer_t *writer, const char *key) {
    put_key(writer, key);
    put_raw(writer, span_of("\""));
    return (sink_t){write_escaped, writer};
}

void json_put_escaped(json_writer_t *writer, span_t text) {
    put_raw(writer, text);
}

void json_end_string(json_writer_t *writer) {
    put_raw(writer, span_of("\""));
}

sink_t json_begin_raw(json_writer_t *writer, const char *key) {
    put_key(writer, key);
    return (sink_t){write_raw, writer};
}

void json_put_number(json_writer_t *writer, const char *key, int64_t value) {
    sink_print(json_begin_raw(writer, key), "%lld", (long long)value);
}

void json_put_bool(json_writer_t *writer, const char *key, bool value) {
    put_key(writer, key);
    put_raw(writer, span_of(value ? "true" : "false"));
}
