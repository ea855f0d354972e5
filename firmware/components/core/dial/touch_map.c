// The map's geometry. It does without the maths library, which every hook would pay to load.
#include "touch_map.h"

#include <string.h>

#include "dial_state.h"

#define SECTORS_PER_RADIAN (TOUCH_SECTORS / 6.2831853F)

static const point_t panel_middle = {DIAL_WIDTH / 2.0F, DIAL_HEIGHT / 2.0F};

// The centre counts as a ring of radius zero.
static const float ring_radii[1 + TOUCH_RINGS] = {0, 70, 120, 170};

static float sector_sine(int sector) {
    static const float half_turn[] = {0, 0.38268343F, 0.70710678F, 0.92387953F,
                                      1, 0.92387953F, 0.70710678F, 0.38268343F};
    return sector % 16 < 8 ? half_turn[sector % 8] : -half_turn[sector % 8];
}

static point_t sector_direction(int sector) {
    return (point_t){sector_sine(sector), -sector_sine(sector + TOUCH_SECTORS / 4)};
}

static float dot_product(point_t a, point_t b) {
    return a.x * b.x + a.y * b.y;
}

static point_t point_blend(point_t from, point_t to, float share) {
    return point_add(from, share, point_add(to, -1, from));
}

point_t point_add(point_t a, float scale, point_t b) {
    return (point_t){a.x + scale * b.x, a.y + scale * b.y};
}

bool point_is_near(point_t a, point_t b, float distance) {
    point_t gap = point_add(a, -1, b);
    return dot_product(gap, gap) <= distance * distance;
}

polar_t point_polar(point_t point) {
    point_t offset = point_add(point, -1, panel_middle);
    int nearest = 0;
    float along = 0;
    for (int sector = 0; sector < TOUCH_SECTORS; sector++) {
        float reach = dot_product(offset, sector_direction(sector));
        if (reach > along) {
            nearest = sector;
            along = reach;
        }
    }
    // The angle from the nearest sector has a tangent under 0.2, so three terms of each series are enough.
    float tangent = dot_product(offset, sector_direction(nearest + TOUCH_SECTORS / 4)) / along;
    float square = tangent * tangent;
    if (!(square < 1)) {
        return (polar_t){0, 0}; // the very middle, or no finite point
    }
    float sector = (float)nearest + tangent * (1 - square / 3 + square * square / 5) * SECTORS_PER_RADIAN;
    return (polar_t){along * (1 + square / 2 - square * square / 8), sector < 0 ? sector + TOUCH_SECTORS : sector};
}

int touch_node(int ring, int sector) {
    return 1 + ring * TOUCH_SECTORS + sector % TOUCH_SECTORS;
}

point_t touch_node_place(int node) {
    if (node == 0) {
        return panel_middle;
    }
    return point_add(panel_middle, ring_radii[1 + (node - 1) / TOUCH_SECTORS], sector_direction(node - 1));
}

void touch_map_identity(touch_map_t *map) {
    memset(map, 0, sizeof *map);
    map->affine[0] = 1;
    map->affine[4] = 1;
}

point_t touch_map_affine(const touch_map_t *map, point_t raw) {
    const float *m = map->affine;
    return (point_t){m[0] * raw.x + m[1] * raw.y + m[2], m[3] * raw.x + m[4] * raw.y + m[5]};
}

// Ring -1 is the centre.
static point_t residual_on_ring(const touch_map_t *map, int ring, float sector) {
    if (ring < 0) {
        return map->residuals[0];
    }
    int before = (int)sector;
    return point_blend(map->residuals[touch_node(ring, before)], map->residuals[touch_node(ring, before + 1)],
                       sector - (float)before);
}

point_t touch_map_apply(const touch_map_t *map, point_t raw) {
    point_t point = touch_map_affine(map, raw);
    polar_t polar = point_polar(point);
    int outer = 0;
    while (outer < TOUCH_RINGS - 1 && polar.radius > ring_radii[outer + 1]) {
        outer++;
    }
    float share = (polar.radius - ring_radii[outer]) / (ring_radii[outer + 1] - ring_radii[outer]);
    point_t residual = point_blend(residual_on_ring(map, outer - 1, polar.sector),
                                   residual_on_ring(map, outer, polar.sector), share < 1 ? share : 1);
    return point_add(point, 1, residual);
}

static uint64_t offending_pair(const touch_map_t *map, int a, int b) {
    return point_is_near(map->residuals[a], map->residuals[b], TOUCH_STEP_PX) ? 0 : 1ULL << a | 1ULL << b;
}

uint64_t touch_map_offenders(const touch_map_t *map) {
    uint64_t offenders = 0;
    for (int node = 0; node < TOUCH_NODES; node++) {
        offenders |= (uint64_t)!point_is_near(map->residuals[node], (point_t){0, 0}, TOUCH_RESIDUAL_PX) << node;
    }
    for (int ring = 0; ring < TOUCH_RINGS; ring++) {
        for (int sector = 0; sector < TOUCH_SECTORS; sector++) {
            int node = touch_node(ring, sector);
            offenders |= offending_pair(map, node, touch_node(ring, sector + 1));
            offenders |= offending_pair(map, node, ring == 0 ? 0 : touch_node(ring - 1, sector));
        }
    }
    return offenders;
}
