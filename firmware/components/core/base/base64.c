#include "base64.h"

const char base64_digits[64 + 1] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void base64_write(sink_t sink, span_t bytes) {
    for (size_t at = 0; at < bytes.size; at += 3) {
        size_t count = bytes.size - at < 3 ? bytes.size - at : 3;
        uint32_t bits = 0;
        char digits[] = "====";
        for (size_t i = 0; i < count; i++) {
            bits |= (uint32_t)(uint8_t)bytes.bytes[at + i] << (16 - 8 * i);
        }
        for (size_t i = 0; i <= count; i++) {
            digits[i] = base64_digits[bits >> (18 - 6 * i) & 63];
        }
        sink.write(sink.context, digits, 4);
    }
}
