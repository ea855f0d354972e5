// A grid of letters or a bitmap, which is one node of a scene. Its contents stay in their owner's memory.
#pragma once

#include <stdint.h>

#define SCENE_CELL_W 6
#define SCENE_CELL_H 8

typedef struct {
    char letter;    // from the space to DEL
    uint8_t colors; // in the palette: the ink's in the low four bits, the paper's in the high four
} scene_cell_t;

typedef struct {
    const scene_cell_t *cells; // of a grid, a row at a time; NULL for a bitmap
    const uint8_t *pixels;     // of a bitmap, as indexes into the palette
    const uint16_t *palette;   // RGB565
    uint16_t width, height;    // in pixels
    int16_t caret;             // the cell that is drawn with its colours swapped, or -1

    // The revision goes up by one for each change, which lies within these rows of pixels.
    uint16_t changed_from, changed_to;
    uint32_t revision;
} scene_surface_t;

// Returns a pixel as RGB565.
uint16_t scene_surface_pixel(const scene_surface_t *surface, int x, int y);

// Returns a row of a letter in the 6 by 8 font, with its leftmost pixel in the highest bit. What is not printable
// ASCII is a box.
uint8_t scene_letter_row(uint32_t code, int row);
