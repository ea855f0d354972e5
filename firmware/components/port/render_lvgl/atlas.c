#include "atlas.h"

#include <stdlib.h>

#include "squares.h"

// The build embeds the file under this name, at no particular alignment.
extern const uint8_t atlas_bin[];

typedef struct {
    uint8_t code[2];
    uint8_t advance, w, h;
    int8_t x, y;
    uint8_t picture[3];
} record_t;

static uint32_t read_offset(const uint8_t bytes[3]) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16;
}

// Sheet 0 holds the icons, and the fonts follow.
static const record_t *sheet_start(size_t sheet) {
    return (const record_t *)(atlas_bin + read_offset(atlas_bin + 3 * sheet));
}

static atlas_glyph_t glyph_of(const record_t *record) {
    uint32_t id = (uint32_t)((const uint8_t *)record - atlas_bin);
    return (atlas_glyph_t){id, record->advance, record->w, record->h, record->x, record->y};
}

static int compare_code(const void *wanted, const void *record) {
    const uint8_t *code = ((const record_t *)record)->code;
    return (int)*(const uint32_t *)wanted - (code[0] | code[1] << 8);
}

atlas_glyph_t atlas_letter(scene_font_t font, uint32_t code) {
    const record_t *first = sheet_start((size_t)font + 1);
    const record_t *placeholder = sheet_start((size_t)font + 2) - 1;
    const record_t *found = bsearch(&code, first, (size_t)(placeholder - first), sizeof *first, compare_code);
    uint32_t square = found == NULL ? squares_find(font, code) : 0;
    return square != 0 ? squares_glyph(square) : glyph_of(found != NULL ? found : placeholder);
}

atlas_glyph_t atlas_icon(scene_icon_t icon) {
    return glyph_of(sheet_start(0) + icon);
}

atlas_glyph_t atlas_glyph(uint32_t id) {
    return id >= SQUARES_FIRST_ID ? squares_glyph(id) : glyph_of((const record_t *)(atlas_bin + id));
}

void atlas_paint(uint32_t id, uint8_t *opacity, size_t stride) {
    if (id >= SQUARES_FIRST_ID) {
        squares_paint(id, opacity, stride);
        return;
    }
    const record_t *record = (const record_t *)(atlas_bin + id);
    const uint8_t *picture = atlas_bin + read_offset(record->picture);
    size_t pixel = 0;
    for (size_t y = 0; y < record->h; y++) {
        for (size_t x = 0; x < record->w; x++, pixel++) {
            int level = pixel % 2 == 0 ? picture[pixel / 2] >> 4 : picture[pixel / 2] & 0xF;
            opacity[y * stride + x] = (uint8_t)(level * 0x11);
        }
    }
}
