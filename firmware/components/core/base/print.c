#include "print.h"

#include <string.h>

void sink_put(sink_t sink, span_t text) {
    if (sink.write != NULL && text.size > 0) {
        sink.write(sink.context, text.bytes, text.size);
    }
}

typedef struct {
    size_t width;
    char pad;
    bool bounded; // by a precision of .*
    bool wide;    // long long
    char letter;
} conversion_t;

// Reads what follows a percent sign, and returns what follows that.
static const char *read_conversion(const char *at, conversion_t *conversion) {
    *conversion = (conversion_t){.pad = *at == '0' ? '0' : ' '};
    for (; *at >= '0' && *at <= '9'; at++) {
        conversion->width = conversion->width * 10 + (size_t)(*at - '0');
    }
    conversion->bounded = strncmp(at, ".*", 2) == 0;
    conversion->wide = strncmp(at, "ll", 2) == 0;
    at += conversion->bounded || conversion->wide ? 2 : 0;
    conversion->letter = *at;
    return *at == '\0' ? at : at + 1;
}

// The small printf of an embedded C library has no 64-bit conversions.
static void put_integer(sink_t sink, const conversion_t *conversion, long long value) {
    char digits[24];
    size_t start = sizeof digits;
    unsigned base = conversion->letter == 'x' ? 16 : 10;
    unsigned long long rest = value < 0 ? 0 - (unsigned long long)value : (unsigned long long)value;
    do {
        digits[--start] = "0123456789abcdef"[rest % base];
        rest /= base;
    } while (rest > 0);
    bool sign_first = value < 0 && conversion->pad == '0';
    if (value < 0 && !sign_first) {
        digits[--start] = '-';
    }
    while (start > 1 && sizeof digits - start + sign_first < conversion->width) {
        digits[--start] = conversion->pad;
    }
    if (sign_first) {
        digits[--start] = '-';
    }
    sink_put(sink, (span_t){digits + start, sizeof digits - start});
}

// The analyzer cannot see that the caller has started the list, nor that the branches take different types from it.
// NOLINTBEGIN(clang-analyzer-valist.Uninitialized,bugprone-branch-clone)
static void put_argument(sink_t sink, const conversion_t *conversion, va_list *arguments) {
    if (conversion->bounded) {
        size_t size = (size_t)va_arg(*arguments, int);
        sink_put(sink, (span_t){va_arg(*arguments, const char *), size});
    } else if (conversion->letter == 's') {
        sink_put(sink, span_of(va_arg(*arguments, const char *)));
    } else if (conversion->letter == 'c') {
        char letter = (char)va_arg(*arguments, int);
        sink_put(sink, (span_t){&letter, 1});
    } else if (conversion->letter == '%') {
        sink_put(sink, span_of("%"));
    } else if (conversion->wide) {
        put_integer(sink, conversion, va_arg(*arguments, long long));
    } else if (conversion->letter == 'd') {
        put_integer(sink, conversion, va_arg(*arguments, int));
    } else {
        put_integer(sink, conversion, va_arg(*arguments, unsigned));
    }
}
// NOLINTEND(clang-analyzer-valist.Uninitialized,bugprone-branch-clone)

void sink_vprint(sink_t sink, const char *format, va_list *arguments) {
    while (*format != '\0') {
        size_t plain = strcspn(format, "%");
        sink_put(sink, (span_t){format, plain});
        format += plain;
        if (*format == '%') {
            conversion_t conversion;
            format = read_conversion(format + 1, &conversion);
            put_argument(sink, &conversion, arguments);
        }
    }
}

void sink_print(sink_t sink, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sink_vprint(sink, format, &arguments);
    va_end(arguments);
}

text_buffer_t text_buffer(char *bytes, size_t capacity) {
    bytes[0] = '\0';
    return (text_buffer_t){.bytes = bytes, .capacity = capacity};
}

static void write_to_buffer(void *context, const void *bytes, size_t size) {
    text_buffer_t *buffer = context;
    if (buffer->cut) {
        return;
    }
    size_t room = buffer->capacity - 1 - buffer->size;
    buffer->cut = size > room;
    memcpy(buffer->bytes + buffer->size, bytes, buffer->cut ? room : size);
    buffer->size = buffer->cut ? span_whole((span_t){buffer->bytes, buffer->size + room}).size : buffer->size + size;
    buffer->bytes[buffer->size] = '\0';
}

sink_t text_buffer_sink(text_buffer_t *buffer) {
    return (sink_t){write_to_buffer, buffer};
}

bool text_format(char *out, size_t capacity, const char *format, ...) {
    text_buffer_t buffer = text_buffer(out, capacity);
    va_list arguments;
    va_start(arguments, format);
    sink_vprint(text_buffer_sink(&buffer), format, &arguments);
    va_end(arguments);
    return !buffer.cut;
}
