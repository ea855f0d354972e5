#include "glyph.h"

#include <stdbool.h>
#include <string.h>

static int advance_of(uint32_t code, scene_font_t font) {
    const scene_face_t *face = &scene_faces[font];
    for (size_t i = 0; i < SCENE_GLYPH_RUNS && code >= scene_glyph_runs[i].first; i++) {
        const scene_glyph_run_t *run = &scene_glyph_runs[i];
        if (code <= run->last) {
            uint32_t index = run->index + code - run->first;
            return index < face->glyphs ? face->advances[index] : SCENE_GLYPH_LACKING;
        }
    }
    return SCENE_GLYPH_LACKING;
}

static size_t decode_at(span_t text, size_t offset, uint32_t *code) {
    return utf8_decode((span_t){text.bytes + offset, text.size - offset}, code);
}

int glyph_measure(span_t text, scene_font_t font) {
    int width = 0;
    for (size_t at = 0; at < text.size;) {
        uint32_t code;
        at += decode_at(text, at, &code);
        int advance = advance_of(code, font);
        width += advance == SCENE_GLYPH_LACKING ? scene_faces[font].size : advance;
    }
    return width;
}

// Control, bidirectional and zero-width characters are in no face. Of those that are, a card may not show a no-break
// space, a combining accent, or the signs that it uses itself, which would then be ambiguous.
static bool needs_spelling(uint32_t code, scene_font_t font) {
    bool combining = code >= 0x300 && code <= 0x36F;
    bool sign = code == 0x2039 || code == 0x203A || code == 0x21E5;
    return code == 0xA0 || combining || sign || advance_of(code, font) == SCENE_GLYPH_LACKING;
}

static void glyph_put(glyph_t *glyph, const char *text) {
    size_t size = strlen(text);
    memcpy(glyph->bytes + glyph->size, text, size);
    glyph->size += size;
}

static void spell_code_point(glyph_t *glyph, uint32_t code) {
    glyph_put(glyph, "‹U+");
    for (int shift = 20; shift >= 0; shift -= 4) {
        if (shift < 16 || code >> shift != 0) {
            glyph->bytes[glyph->size++] = "0123456789ABCDEF"[code >> shift & 0xF];
        }
    }
    glyph_put(glyph, "›");
}

glyph_t glyph_at(span_t text, size_t offset, scene_font_t font, text_mode_t mode) {
    uint32_t code;
    glyph_t glyph = {.taken = decode_at(text, offset, &code)};
    bool control = code < ' ' || (code >= 0x7F && code < 0xA0);
    if (code == ' ' || (control && mode == TEXT_PLAIN)) {
        glyph.kind = GLYPH_BLANK;
        glyph_put(&glyph, " ");
    } else if (code == '\n') {
        glyph.kind = GLYPH_BREAK;
        glyph.width = GLYPH_BREAK_WIDTH;
    } else if (code == '\t') {
        glyph.kind = GLYPH_TAB;
        glyph_put(&glyph, "⇥");
    } else if (mode != TEXT_PLAIN && needs_spelling(code, font)) {
        glyph.kind = GLYPH_ODD;
        spell_code_point(&glyph, code);
    } else {
        glyph.kind = mode == TEXT_EXACT && code > '~' ? GLYPH_ODD : GLYPH_INK;
        glyph.size = utf8_encode(code, glyph.bytes);
    }
    glyph.width += glyph_measure((span_t){glyph.bytes, glyph.size}, font);
    return glyph;
}

span_t glyph_spell(char *out, size_t capacity, span_t text, scene_font_t font, text_mode_t mode) {
    size_t size = 0;
    for (size_t at = 0; at < text.size;) {
        glyph_t glyph = glyph_at(text, at, font, mode);
        if (glyph.kind == GLYPH_BREAK) {
            glyph_put(&glyph, " ");
        }
        if (size + glyph.size > capacity) {
            break;
        }
        memcpy(out + size, glyph.bytes, glyph.size);
        size += glyph.size;
        at += glyph.taken;
    }
    return (span_t){out, size};
}
