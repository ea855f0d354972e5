// The stored form of a touch map, which other firmware for this board reads and writes too. It is little-endian with
// IEEE floats, as every supported processor is.
#include <math.h>
#include <string.h>

#include "crc.h"
#include "touch_map.h"

#define V1_BYTES 40
#define V1_AFFINE_AT 12
#define V2_PADDING_AT 14
#define V2_GENERATION_AT 16
#define V2_AFFINE_AT 20
#define V2_RESIDUALS_AT 44
#define RECORD_CRC_BYTES 4

// Magic, version, width 468, height 466 and rotation; in version 2 the sectors and rings; then a reserved byte.
static const uint8_t v1_header[] = {'L', 'A', 'C', 'T', 1, 0, 0xD4, 1, 0xD2, 1, 0, 0};
static const uint8_t v2_header[] = {'L', 'A', 'C', 'T', 2, 0, 0xD4, 1, 0xD2, 1, 0, TOUCH_SECTORS, TOUCH_RINGS, 0};

_Static_assert(V2_RESIDUALS_AT + TOUCH_NODES * sizeof(point_t) + RECORD_CRC_BYTES == TOUCH_RECORD_BYTES, "record size");

static uint32_t record_crc(const uint8_t *record, size_t size) {
    if (size == V1_BYTES) {
        return crc32_update(CRC32_START, record, size - RECORD_CRC_BYTES);
    }
    uint32_t crc = crc32_update(CRC32_START, record, V2_PADDING_AT);
    return crc32_update(crc, record + V2_GENERATION_AT, size - RECORD_CRC_BYTES - V2_GENERATION_AT);
}

static bool affine_is_valid(const float m[6]) {
    for (int i = 0; i < 6; i++) {
        if (!isfinite(m[i])) {
            return false;
        }
    }
    float determinant = m[0] * m[4] - m[1] * m[3];
    return determinant >= 1e-9F || determinant <= -1e-9F;
}

static bool read_record(touch_map_t *map, const uint8_t *record, size_t size) {
    if (size == V1_BYTES && memcmp(record, v1_header, sizeof v1_header) == 0) {
        memcpy(map->affine, record + V1_AFFINE_AT, sizeof map->affine);
    } else if (size == TOUCH_RECORD_BYTES && memcmp(record, v2_header, sizeof v2_header) == 0) {
        memcpy(&map->generation, record + V2_GENERATION_AT, sizeof map->generation);
        memcpy(map->affine, record + V2_AFFINE_AT, sizeof map->affine);
        memcpy(map->residuals, record + V2_RESIDUALS_AT, sizeof map->residuals);
    } else {
        return false;
    }
    uint32_t crc = 0;
    memcpy(&crc, record + size - RECORD_CRC_BYTES, sizeof crc);
    return crc == record_crc(record, size) && affine_is_valid(map->affine) && touch_map_offenders(map) == 0;
}

bool touch_map_decode(touch_map_t *map, const uint8_t *record, size_t size) {
    touch_map_identity(map);
    if (read_record(map, record, size)) {
        return true;
    }
    touch_map_identity(map);
    return false;
}

void touch_map_encode(const touch_map_t *map, uint8_t record[TOUCH_RECORD_BYTES]) {
    memset(record, 0, TOUCH_RECORD_BYTES);
    memcpy(record, v2_header, sizeof v2_header);
    memcpy(record + V2_GENERATION_AT, &map->generation, sizeof map->generation);
    memcpy(record + V2_AFFINE_AT, map->affine, sizeof map->affine);
    memcpy(record + V2_RESIDUALS_AT, map->residuals, sizeof map->residuals);
    uint32_t crc = record_crc(record, TOUCH_RECORD_BYTES);
    memcpy(record + TOUCH_RECORD_BYTES - RECORD_CRC_BYTES, &crc, sizeof crc);
}
