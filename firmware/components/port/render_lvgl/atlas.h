// The pictures of every letter and icon, read in place from atlas.bin. hostgo/toolchain/assets_atlas.go writes that
// file and describes it.
#pragma once

#include <stddef.h>

#include "scene_assets.h"

typedef struct {
    uint32_t id;
    uint8_t advance;
    uint8_t w, h;
    int8_t x, y; // of the picture's top left corner, from that of the node or from where the last letter ended
} atlas_glyph_t;

// Returns a letter, or a hollow box if the font lacks it.
atlas_glyph_t atlas_letter(scene_font_t font, uint32_t code);

atlas_glyph_t atlas_icon(scene_icon_t icon);

// Returns the glyph that has this id.
atlas_glyph_t atlas_glyph(uint32_t id);

// Writes a glyph's opacity, one byte a pixel, in rows that are stride bytes apart.
void atlas_paint(uint32_t id, uint8_t *opacity, size_t stride);
