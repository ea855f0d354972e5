// The map from a touch controller's coordinates to panel pixels: an affine fit, then a residual that is blended from
// a centre node and three rings of nodes. docs/calibration.md gives the stored record.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define TOUCH_SECTORS 16
#define TOUCH_RINGS 3
#define TOUCH_RECORD_BYTES 440

// Node 0 is the centre. Each ring follows, innermost first, clockwise from the top.
#define TOUCH_NODES (1 + TOUCH_RINGS * TOUCH_SECTORS)

// The longest that a residual may be, and the most that two neighbours may differ.
#define TOUCH_RESIDUAL_PX 48
#define TOUCH_STEP_PX 32

typedef struct {
    float x, y;
} point_t;

typedef struct {
    float radius;
    float sector; // from 0 up to TOUCH_SECTORS, clockwise from the top
} polar_t;

typedef struct {
    uint32_t generation; // counts saves
    float affine[6];     // x = [0] raw x + [1] raw y + [2], and y likewise from [3]
    point_t residuals[TOUCH_NODES];
} touch_map_t;

// Returns a + scale * b.
point_t point_add(point_t a, float scale, point_t b);

// Reports whether two points are at most a distance apart. If either is not finite, they are not.
bool point_is_near(point_t a, point_t b, float distance);

// Returns where a point lies from the middle of the panel.
polar_t point_polar(point_t point);

// Sectors wrap, so one may be past the last.
int touch_node(int ring, int sector);
point_t touch_node_place(int node);

void touch_map_identity(touch_map_t *map);
point_t touch_map_affine(const touch_map_t *map, point_t raw);
point_t touch_map_apply(const touch_map_t *map, point_t raw);

// Returns a bit for each node whose residual breaks a limit.
uint64_t touch_map_offenders(const touch_map_t *map);

// Reads a record of version 1 or 2. Returns false, leaving the identity, if it is not valid.
bool touch_map_decode(touch_map_t *map, const uint8_t *record, size_t size);

// Writes a record of version 2.
void touch_map_encode(const touch_map_t *map, uint8_t record[TOUCH_RECORD_BYTES]);
