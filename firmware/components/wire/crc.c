#include "crc.h"

uint16_t crc16_update(uint16_t crc, const void *bytes, size_t size) {
    const uint8_t *byte = bytes;
    uint32_t value = crc;
    for (size_t i = 0; i < size; i++) {
        // The polynomial has only three low terms (12, 5 and 0), so a byte needs no table.
        uint32_t top = (value >> 8 ^ byte[i]) & 0xFF;
        top ^= top >> 4;
        value = (value << 8 ^ top << 12 ^ top << 5 ^ top) & 0xFFFF;
    }
    return (uint16_t)value;
}

uint32_t crc32_update(uint32_t crc, const void *bytes, size_t size) {
    const uint8_t *byte = bytes;
    crc = ~crc;
    for (size_t i = 0; i < size; i++) {
        crc ^= byte[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ ((crc & 1) ? 0xEDB88320u : 0);
        }
    }
    return ~crc;
}
