// Text on a card, where nothing may be hidden.
#include <string.h>

#include "text.h"

#define BLANK_MARK 4

// A line as it is shown. One stretch covers all its odd characters and tabs, which bounds the nodes that it needs.
typedef struct {
    char bytes[TEXT_LINE_BYTES];
    size_t size;
    size_t odd_from, odd_to;
    bool only_indent; // the stretch holds nothing but tabs and spaces
    int width;
    int blanks; // spaces at the end
} shown_line_t;

static void show_line(shown_line_t *shown, span_t text, const text_style_t *style) {
    *shown = (shown_line_t){.only_indent = true};
    bool inked = false;
    for (size_t at = 0; at < text.size;) {
        glyph_t glyph = glyph_at(text, at, style->font, style->mode);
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
        shown->size += glyph.size;
        shown->width += glyph.width;
        shown->blanks = glyph.kind == GLYPH_BLANK ? shown->blanks + 1 : 0;
        at += glyph.taken;
    }
}

static void draw_stretches(canvas_t *canvas, const shown_line_t *shown, const text_style_t *style, int x, int y) {
    if (shown->odd_to == 0 || canvas->splits == 0) {
        uint32_t color = shown->only_indent ? style->color : COLOR_ORANGE;
        draw_text(canvas, (span_t){shown->bytes, shown->size}, style->font, x, y, color);
        return;
    }
    canvas->splits--;
    span_t before = {shown->bytes, shown->odd_from};
    span_t odd = {shown->bytes + shown->odd_from, shown->odd_to - shown->odd_from};
    span_t after = {shown->bytes + shown->odd_to, shown->size - shown->odd_to};
    x = draw_text(canvas, before, style->font, x, y, style->color);
    x = draw_text(canvas, odd, style->font, x, y, shown->only_indent ? COLOR_DISABLED : COLOR_ORANGE);
    draw_text(canvas, after, style->font, x, y, style->color);
}

int text_draw_line(canvas_t *canvas, text_line_t line, const text_style_t *style, int y) {
    shown_line_t shown;
    show_line(&shown, line.text, style);
    int blanks_width = shown.blanks * glyph_measure(span_of(" "), style->font);
    // In prose a wrap plainly stands for one space. In a command, "rm -r / tmp" must differ from "rm -r /tmp".
    bool implied = shown.blanks == 1 && style->mode == TEXT_PROSE && !line.broken && !line.last;
    int width = shown.width + (line.broken ? GLYPH_BREAK_WIDTH : 0) - (implied ? blanks_width : 0);
    int x = style->x + (style->centred ? (style->w - width) / 2 : 0);
    draw_stretches(canvas, &shown, style, x, y);

    int end = x + shown.width;
    int middle = y + scene_faces[style->font].height / 2 + 2;
    if (line.broken) {
        draw_icon(canvas, ICON_LINE_BREAK, end + GLYPH_BREAK_WIDTH / 2, middle,
                  shown.blanks > 0 ? COLOR_ORANGE : COLOR_ACCENT);
    } else if (shown.blanks > 0 && !implied) {
        int inset = (blanks_width / shown.blanks - BLANK_MARK) / 2;
        rect_t mark = {end - blanks_width + inset, middle - BLANK_MARK / 2, blanks_width - 2 * inset, BLANK_MARK};
        draw_box(canvas, mark, ROUND, COLOR_ACCENT);
    }
    return x;
}

int text_draw_whole(canvas_t *canvas, span_t text, const text_style_t *style, int y) {
    int height = scene_faces[style->font].height;
    for (; text.size > 0; y += height) {
        text_line_t line = text_break(&text, style);
        if (draw_rows_shown(canvas, y, height) > 0) {
            text_draw_line(canvas, line, style, y);
        }
    }
    return y;
}
