// Han, kana, Hangul and symbols, read in place from squares.bin and scaled to each face as they are drawn.
// hostgo/toolchain/assets_squares.go writes that file and describes it.
#pragma once

#include "atlas.h"

// Their ids lie past every other glyph's.
#define SQUARES_FIRST_ID 0x1000000u

// Returns a glyph's id, or zero if there is none.
uint32_t squares_find(scene_font_t font, uint32_t code);

atlas_glyph_t squares_glyph(uint32_t id);
void squares_paint(uint32_t id, uint8_t *opacity, size_t stride);
