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
    TEXT_RICH,  // as prose, with ink marks, and line breaks that need no sign
    TEXT_EXACT, // a command or a path: as prose, and what is not ASCII or is a space at a wrap is marked too
} text_mode_t;

// The marks that colour rich text, as docs/contributing/device-link.md defines them.
#define GLYPH_FIRST_MARK 0xFDD0
typedef enum { INK_PLAIN, INK_STRONG, INK_CODE, INKS } text_ink_t;

typedef enum {
    GLYPH_INK,
    GLYPH_MARK, // its code is a text_ink_t past GLYPH_FIRST_MARK
    GLYPH_BLANK,
    GLYPH_BREAK,
    GLYPH_TAB,
    GLYPH_ODD, // a code point spelled out, or a letter that could pass for ASCII
} glyph_kind_t;

typedef struct {
    glyph_kind_t kind;
    uint32_t code;
    int width;
    size_t taken; // bytes of the source
    size_t size;  // bytes to show
    char bytes[sizeof "‹U+10FFFF›"];
} glyph_t;

// Reads the character at an offset, which must be inside the text. Except in exact text, an emoji is read with its
// modifiers, and shows as a neutral mark.
glyph_t glyph_at(span_t text, size_t offset, scene_font_t font, text_mode_t mode);

// Returns the width of text that is drawn as it stands.
int glyph_measure(span_t text, scene_font_t font);

// Returns the width that text takes once it is spelled.
int glyph_measure_spelled(span_t text, scene_font_t font, text_mode_t mode);

// Writes as many whole glyphs as fit in capacity bytes and returns them.
span_t glyph_spell(char *out, size_t capacity, span_t text, scene_font_t font, text_mode_t mode);
