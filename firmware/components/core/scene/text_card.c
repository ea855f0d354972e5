// Text on a card, where nothing may be hidden.
#include <string.h>

#include "text.h"

#define BLANK_MARK 4

// Past the inks that marks can set.
enum { INK_ODD = INKS, INK_INDENT };

// A line as it is shown. One stretch covers all its odd characters and tabs, which bounds the nodes that it needs.
typedef struct {
    char bytes[TEXT_LINE_BYTES];
    uint8_t inks[TEXT_LINE_BYTES];
    size_t size;
    size_t odd_from, odd_to;
    bool only_indent; // the stretch holds nothing but tabs and spaces
    int width;
    int blanks; // spaces at the end
} shown_line_t;

static void show_line(shown_line_t *shown, text_line_t line, const text_style_t *style) {
    *shown = (shown_line_t){.only_indent = true};
    int ink = line.ink;
    bool inked = false;
    for (size_t at = 0; at < line.text.size;) {
        glyph_t glyph = glyph_at(line.text, at, style->font, style->mode);
        at += glyph.taken;
        if (glyph.kind == GLYPH_MARK) {
            ink = (int)(glyph.code - GLYPH_FIRST_MARK);
            continue;
        }
        if (glyph.kind == GLYPH_ODD || glyph.kind == GLYPH_TAB) {
            if (shown->odd_to == 0) {
                shown->odd_from = shown->size;
                inked = false;
            }
            shown->odd_to = shown->size + glyph.size;
            shown->only_indent = shown->only_indent && !inked && glyph.kind == GLYPH_TAB;
        }
        inked = inked || glyph.kind == GLYPH_INK;
        memcpy(shown->bytes + shown->size, glyph.bytes, glyph.size);
        memset(shown->inks + shown->size, ink, glyph.size);
        shown->size += glyph.size;
        shown->width += glyph.width;
        shown->blanks = glyph.kind == GLYPH_BLANK ? shown->blanks + 1 : 0;
    }
    memset(shown->inks + shown->odd_from, shown->only_indent ? INK_INDENT : INK_ODD, shown->odd_to - shown->odd_from);
}

text_ink_t text_ink_after(text_line_t line) {
    uint32_t ink = line.ink;
    for (span_t rest = line.text; rest.size > 0;) {
        uint32_t code;
        size_t size = utf8_decode(rest, &code);
        ink = code - GLYPH_FIRST_MARK < INKS ? code - GLYPH_FIRST_MARK : ink;
        rest = (span_t){rest.bytes + size, rest.size - size};
    }
    return (text_ink_t)ink;
}

// With too few nodes to spare, a line has one colour, which is orange if any of it is odd.
static void draw_stretches(canvas_t *canvas, const shown_line_t *shown, const text_style_t *style, int x, int y) {
    const uint32_t colors[] = {[INK_PLAIN] = style->color,
                               [INK_STRONG] = COLOR_WHITE,
                               [INK_CODE] = COLOR_CODE,
                               [INK_ODD] = COLOR_ORANGE,
                               [INK_INDENT] = COLOR_DISABLED};
    int changes = 0;
    for (size_t at = 1; at < shown->size; at++) {
        changes += shown->inks[at] != shown->inks[at - 1];
    }
    if (changes > canvas->spare_nodes) {
        uint32_t color = shown->only_indent ? style->color : COLOR_ORANGE;
        draw_text(canvas, (span_t){shown->bytes, shown->size}, style->font, x, y, color);
        return;
    }
    canvas->spare_nodes -= changes;
    for (size_t from = 0, to = 1; to <= shown->size; to++) {
        if (to == shown->size || shown->inks[to] != shown->inks[from]) {
            x = draw_text(canvas, (span_t){shown->bytes + from, to - from}, style->font, x, y,
                          colors[shown->inks[from]]);
            from = to;
        }
    }
}

int text_draw_line(canvas_t *canvas, text_line_t line, const text_style_t *style, int y) {
    shown_line_t shown;
    show_line(&shown, line, style);
    int blanks_width = shown.blanks * glyph_measure(span_of(" "), style->font);
    // In prose a wrap plainly stands for one space. In a command, "rm -r / tmp" must differ from "rm -r /tmp".
    bool rich = style->mode == TEXT_RICH;
    bool implied = rich || (shown.blanks == 1 && style->mode == TEXT_PROSE && !line.broken && !line.last);
    bool signed_break = line.broken && !rich;
    int width = shown.width + (signed_break ? GLYPH_BREAK_WIDTH : 0) - (implied ? blanks_width : 0);
    int x = style->x + (style->centred ? (style->w - width) / 2 : 0);
    draw_stretches(canvas, &shown, style, x, y);

    int end = x + shown.width;
    int middle = y + scene_faces[style->font].height / 2 + 2;
    if (signed_break) {
        draw_icon(canvas, ICON_LINE_BREAK, end + GLYPH_BREAK_WIDTH / 2, middle,
                  shown.blanks > 0 ? COLOR_ORANGE : COLOR_ACCENT);
    } else if (shown.blanks > 0 && !implied) {
        int inset = (blanks_width / shown.blanks - BLANK_MARK) / 2;
        rect_t mark = {end - blanks_width + inset, middle - BLANK_MARK / 2, blanks_width - 2 * inset, BLANK_MARK};
        draw_box(canvas, mark, ROUND, COLOR_ACCENT);
    }
    return x;
}
