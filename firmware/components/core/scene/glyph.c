#include "glyph.h"

#include <stdbool.h>
#include <string.h>

#define NEUTRAL_MARK 0x25C7
#define MOST_MODIFIERS 9 // as in the longest emoji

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

static bool is_square(uint32_t code) {
    return code >= SCENE_SQUARES_FIRST && code < SCENE_SQUARES_END &&
           (scene_squares[(code - SCENE_SQUARES_FIRST) / 32] >> code % 32 & 1) != 0;
}

static bool is_lacking(uint32_t code, scene_font_t font) {
    return !is_square(code) && advance_of(code, font) == SCENE_GLYPH_LACKING;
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
    return code == 0xA0 || combining || sign || is_lacking(code, font);
}

static bool is_emoji(uint32_t code) {
    return (code >= 0x1F000 && code <= 0x1FAFF) || (code >= 0x2600 && code <= 0x27BF) ||
           (code >= 0x2B00 && code <= 0x2BFF) || (code >= 0x2300 && code <= 0x23FF) || code == 0x2139 ||
           code == 0x203C || code == 0x2049;
}

static bool is_flag_letter(uint32_t code) {
    return code >= 0x1F1E6 && code <= 0x1F1FF;
}

// Takes in what belongs to the same picture: a style, a skin tone, a keycap, a flag's other half or a joined emoji.
static void take_modifiers(glyph_t *glyph, span_t text, size_t offset) {
    bool emoji = is_emoji(glyph->code);
    bool joined = false;
    for (int i = 0; i < MOST_MODIFIERS && offset + glyph->taken < text.size; i++) {
        uint32_t next;
        size_t size = decode_at(text, offset + glyph->taken, &next);
        bool style = (next == 0xFE0F && (i == 0 || emoji)) || (next == 0x20E3 && i == 1);
        bool part = next == 0x200D || (next >= 0x1F3FB && next <= 0x1F3FF) || (joined && is_emoji(next)) ||
                    (i == 0 && is_flag_letter(glyph->code) && is_flag_letter(next));
        if (!style && !(emoji && part)) {
            return;
        }
        joined = next == 0x200D;
        glyph->taken += size;
    }
}

// Ticks and crosses carry meaning, so they keep it.
static uint32_t stand_in(uint32_t emoji) {
    if (emoji == 0x2705 || emoji == 0x2714) {
        return 0x2713;
    }
    return emoji == 0x274C || emoji == 0x274E || (emoji >= 0x2715 && emoji <= 0x2718) ? 0x2717 : NEUTRAL_MARK;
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
    glyph.code = code;
    if (mode != TEXT_EXACT && (code >= 0xA9 || (code >= '0' && code <= '9'))) {
        take_modifiers(&glyph, text, offset);
        code = is_emoji(code) && is_lacking(code, font) ? stand_in(code) : code;
    }
    bool control = code < ' ' || (code >= 0x7F && code < 0xA0);
    if (mode == TEXT_RICH && code >= GLYPH_FIRST_MARK && code < GLYPH_FIRST_MARK + INKS) {
        glyph.kind = GLYPH_MARK;
    } else if (code == ' ' || (control && mode == TEXT_PLAIN) || (code == 0x3000 && mode != TEXT_EXACT)) {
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

int glyph_measure_spelled(span_t text, scene_font_t font, text_mode_t mode) {
    int width = 0;
    for (size_t at = 0; at < text.size;) {
        glyph_t glyph = glyph_at(text, at, font, mode);
        width += glyph.width;
        at += glyph.taken;
    }
    return width;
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
