// The two checksums of the device link. Pass the last result back in to continue over more bytes.
#pragma once

#include <stddef.h>
#include <stdint.h>

#define CRC16_START 0xFFFFu
#define CRC32_START 0u

// CRC-16/CCITT-FALSE.
uint16_t crc16_update(uint16_t crc, const void *bytes, size_t size);

// The CRC-32 of zlib.
uint32_t crc32_update(uint32_t crc, const void *bytes, size_t size);
