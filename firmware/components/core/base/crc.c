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
    // Four bits at a time, for the reflected polynomial EDB88320.
    static const uint32_t steps[16] = {0x00000000, 0x1DB71064, 0x3B6E20C8, 0x26D930AC, 0x76DC4190, 0x6B6B51F4,
                                       0x4DB26158, 0x5005713C, 0xEDB88320, 0xF00F9344, 0xD6D6A3E8, 0xCB61B38C,
                                       0x9B64C2B0, 0x86D3D2D4, 0xA00AE278, 0xBDBDF21C};
    const uint8_t *byte = bytes;
    crc = ~crc;
    for (size_t i = 0; i < size; i++) {
        crc ^= byte[i];
        crc = crc >> 4 ^ steps[crc & 15];
        crc = crc >> 4 ^ steps[crc & 15];
    }
    return ~crc;
}
