// What one character looks like on screen, and how wide it is.
#pragma once

#include "scene_assets.h"
#include "utf8.h"

// The room that the sign for a line break takes.
#define GLYPH_BREAK_WIDTH 13

// How faithful text must be.
typedef enum {
    TEXT_PLAIN, // outside cards: control characters become spaces, and all else is kept
    TEXT_PROSE, // on a card: whatever could not be seen is spelled out
    TEXT_EXACT, // a command or a path: as prose, and what is not ASCII or is a space at a wrap is marked too
} text_mode_t;

typedef enum {
    GLYPH_INK,
    GLYPH_BLANK,
    GLYPH_BREAK,
    GLYPH_TAB,
    GLYPH_ODD, // a code point spelled out, or a letter that could pass for ASCII
} glyph_kind_t;

typedef struct {
    glyph_kind_t kind;
    int width;
    size_t taken; // bytes of the source
    size_t size;  // bytes to show
    char bytes[sizeof "‹U+10FFFF›"];
} glyph_t;

// Reads the character at an offset, which must be inside the text.
glyph_t glyph_at(span_t text, size_t offset, scene_font_t font, text_mode_t mode);

// Returns the width of text that is drawn as it stands.
int glyph_measure(span_t text, scene_font_t font);

// Writes as many whole glyphs as fit in capacity bytes and returns them.
span_t glyph_spell(char *out, size_t capacity, span_t text, scene_font_t font, text_mode_t mode);
