#include "squares.h"

#include <stdlib.h>

#define SQUARE 24
#define SQUARE_BASELINE 21

typedef struct {
    uint8_t code[2];
    uint8_t pixels[SQUARE * SQUARE / 4];
} square_t;

// The build embeds the file under these names, at no particular alignment.
extern const uint8_t squares_bin[];
extern const uint32_t squares_bin_length;

static int compare_square(const void *wanted, const void *square) {
    const uint8_t *code = ((const square_t *)square)->code;
    return (int)*(const uint32_t *)wanted - (code[0] | code[1] << 8);
}

// An id holds the font, and under that the square's index in 16 bits.
uint32_t squares_find(scene_font_t font, uint32_t code) {
    const square_t *first = (const square_t *)squares_bin;
    const square_t *found = bsearch(&code, first, squares_bin_length / sizeof *first, sizeof *found, compare_square);
    return found != NULL ? SQUARES_FIRST_ID | (uint32_t)font << 16 | (uint32_t)(found - first) : 0;
}

atlas_glyph_t squares_glyph(uint32_t id) {
    const scene_face_t *face = &scene_faces[id >> 16 & 0xFF];
    int top = face->baseline - (face->size * SQUARE_BASELINE + SQUARE / 2) / SQUARE;
    return (atlas_glyph_t){id, face->size, face->size, face->size, 0, (int8_t)top};
}

// Returns how much of a drawn pixel lies over one of the square's, along one axis. On that scale a drawn pixel is
// SQUARE long, and one of the square's is size long.
static int overlap(int drawn, int source, int size) {
    int from = drawn * SQUARE > source * size ? drawn * SQUARE : source * size;
    int to = (drawn + 1) * SQUARE < (source + 1) * size ? (drawn + 1) * SQUARE : (source + 1) * size;
    return to - from;
}

// Each pixel is the mean of the area that it covers. Strokes would fade as they shrink, so small sizes gain weight.
void squares_paint(uint32_t id, uint8_t *opacity, size_t stride) {
    const uint8_t *pixels = ((const square_t *)squares_bin)[id & 0xFFFF].pixels;
    int size = squares_glyph(id).w;
    int gain = 255 + (size < SQUARE ? 12 * (SQUARE - size) : 0);
    for (int y = 0; y < size; y++) {
        for (int x = 0; x < size; x++) {
            int sum = 0;
            for (int row = y * SQUARE / size; row * size < (y + 1) * SQUARE; row++) {
                for (int column = x * SQUARE / size; column * size < (x + 1) * SQUARE; column++) {
                    int pixel = row * SQUARE + column;
                    sum += (pixels[pixel / 4] >> (6 - pixel % 4 * 2) & 3) * overlap(y, row, size) *
                           overlap(x, column, size);
                }
            }
            int level = sum * gain / (3 * SQUARE * SQUARE);
            opacity[(size_t)y * stride + (size_t)x] = (uint8_t)(level < 255 ? level : 255);
        }
    }
}
