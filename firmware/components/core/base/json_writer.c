#include "json_writer.h"

#include "print.h"

static void put_raw(json_writer_t *writer, span_t text) {
    writer->size += text.size;
    if (writer->sink.write != NULL && text.size > 0) {
        writer->sink.write(writer->sink.context, text.bytes, text.size);
    }
}

static void put_escape(json_writer_t *writer, uint32_t code) {
    static const char hex[] = "0123456789abcdef";
    static const char names[] = {['\t'] = 't', ['\n'] = 'n', ['\r'] = 'r', ['"'] = '"', ['\\'] = '\\'};
    if (code < sizeof names && names[code] != '\0') {
        const char pair[] = {'\\', names[code]};
        put_raw(writer, (span_t){pair, sizeof pair});
    } else {
        const char unit[] = {'\\', 'u', hex[code >> 12], hex[code >> 8 & 15], hex[code >> 4 & 15], hex[code & 15]};
        put_raw(writer, (span_t){unit, sizeof unit});
    }
}

static void put_escaped(json_writer_t *writer, span_t text) {
    size_t written = 0;
    for (size_t at = 0; at < text.size;) {
        uint32_t code = (uint8_t)text.bytes[at];
        size_t size = code < 0x80 ? 1 : utf8_decode((span_t){text.bytes + at, text.size - at}, &code);
        if (code < ' ' || code == '"' || code == '\\' || code == UTF8_REPLACEMENT) {
            put_raw(writer, (span_t){text.bytes + written, at - written});
            put_escape(writer, code);
            written = at + size;
        }
        at += size;
    }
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
