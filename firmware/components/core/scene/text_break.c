#include <string.h>

#include "text.h"

text_style_t text_centred(scene_font_t font, int w, uint32_t color) {
    return (text_style_t){font, TEXT_PLAIN, color, MIDDLE_X - w / 2, w, true};
}

// Ink stops short of the column's edge, so that the space or line break after a word stays on that word's line.
static bool glyph_fits(const glyph_t *glyph, const text_style_t *style, int width, size_t shown) {
    bool ends_word = glyph->kind == GLYPH_BLANK || glyph->kind == GLYPH_BREAK;
    return width + glyph->width <= style->w - (ends_word ? 0 : GLYPH_BREAK_WIDTH) &&
           shown + glyph->size <= TEXT_LINE_BYTES - (ends_word ? 0u : 1u);
}

static text_line_t take_line(span_t *rest, size_t size, bool broken) {
    size_t taken = size + (broken ? 1 : 0);
    text_line_t line = {{rest->bytes, size}, broken, taken == rest->size, INK_PLAIN};
    *rest = (span_t){rest->bytes + taken, rest->size - taken};
    return line;
}

// Chinese and Japanese are written without spaces. Korean has them, and keeps its words whole.
static bool is_unspaced(uint32_t code) {
    return (code >= 0x3001 && code <= 0x30FF) || (code >= 0x3400 && code <= 0x9FFF) ||
           (code >= 0xFF01 && code <= 0xFF60);
}

static bool is_among(uint32_t code, const char *characters) {
    char bytes[UTF8_MAX_BYTES + 1] = "";
    utf8_encode(code, bytes);
    return strstr(characters, bytes) != NULL;
}

// No line starts with closing punctuation or a small kana, or ends with an opening bracket.
static bool may_break_between(uint32_t before, uint32_t after) {
    static const char never_first[] = " \n,.!?:;)]}%’”…、。，．！？：；）］｝」』】〕〉》〗・ー々ゝゞヽヾ〜～"
                                      "ぁぃぅぇぉっゃゅょゎァィゥェォッャュョヮヵヶ";
    static const char never_last[] = "([{‘“（［｛「『【〔〈《〖";
    return (is_unspaced(before) || is_unspaced(after)) && !is_among(after, never_first) &&
           !is_among(before, never_last);
}

static size_t found_or(size_t place, size_t otherwise) {
    return place > 0 ? place : otherwise;
}

static bool may_end_early(const text_style_t *style, int width) {
    return style->mode == TEXT_PLAIN || (style->mode != TEXT_EXACT && width > style->w / 6);
}

// A full line ends after its last word, else after its last slash or hyphen, else at the edge. Only prose gives up
// more than half a line to keep a word whole.
text_line_t text_break(span_t *rest, const text_style_t *style) {
    size_t at = 0;
    size_t shown = 0;
    size_t after_space = 0;
    size_t after_joint = 0;
    int width = 0;
    uint32_t before = 0;
    while (at < rest->size) {
        glyph_t glyph = glyph_at(*rest, at, style->font, style->mode);
        if (glyph.kind != GLYPH_MARK) {
            after_space = shown > 0 && may_break_between(before, glyph.code) ? at : after_space;
            before = glyph.code;
        }
        if (glyph.kind != GLYPH_MARK && !glyph_fits(&glyph, style, width, shown)) {
            return take_line(rest, found_or(after_space, found_or(after_joint, at)), false);
        }
        if (glyph.kind == GLYPH_BREAK) {
            return take_line(rest, at, true);
        }
        at += glyph.taken;
        shown += glyph.size;
        width += glyph.width;
        bool late = width > style->w / 2;
        if (glyph.kind == GLYPH_BLANK && (late || may_end_early(style, width))) {
            after_space = at;
        } else if (late && (glyph.bytes[0] == '/' || (glyph.bytes[0] == '-' && style->mode != TEXT_EXACT))) {
            after_joint = at;
        }
    }
    return take_line(rest, at, false);
}

int text_height(span_t text, const text_style_t *style, int most_lines) {
    int lines = 0;
    for (; text.size > 0 && lines < most_lines; lines++) {
        text_break(&text, style);
    }
    return lines * scene_faces[style->font].height;
}
