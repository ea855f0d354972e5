// Text outside cards, which may be cut to fit.
#include <string.h>

#include "text.h"

#define ELLIPSIS "…"
#define NAME_TAIL_CHARS 4

static span_t without_blanks(span_t text) {
    while (text.size > 0 && text.bytes[text.size - 1] == ' ') {
        text.size--;
    }
    return text;
}

// Returns where the character before an offset starts.
static size_t previous_character(const char *bytes, size_t offset) {
    while (offset > 0 && ((uint8_t)bytes[--offset] & 0xC0) == 0x80) {
    }
    return offset;
}

static bool is_ellipsis_at(const char *bytes, size_t size, size_t offset) {
    return size - offset >= strlen(ELLIPSIS) && memcmp(bytes + offset, ELLIPSIS, strlen(ELLIPSIS)) == 0;
}

// Draws text on one line. If it is too long, an ellipsis and the tail take the place of its end.
static void draw_fitted(canvas_t *canvas, span_t text, span_t tail, const text_style_t *style, int y) {
    char bytes[LIMIT_NAME_BYTES + sizeof ELLIPSIS + (size_t)NAME_TAIL_CHARS * UTF8_MAX_BYTES];
    span_t shown = glyph_spell(bytes, LIMIT_NAME_BYTES, text, style->font, TEXT_PLAIN);
    shown = without_blanks(shown);
    int width = glyph_measure(shown, style->font);
    if (width > style->w || text.size > LIMIT_NAME_BYTES) {
        char ending[sizeof bytes - LIMIT_NAME_BYTES] = ELLIPSIS;
        size_t size = sizeof ELLIPSIS - 1;
        size += glyph_spell(ending + size, sizeof ending - size, tail, style->font, TEXT_PLAIN).size;
        width += glyph_measure((span_t){ending, size}, style->font);
        // A name that the hub has cut already loses more at the same place.
        size_t head = 0;
        while (head < shown.size && (tail.size == 0 || !is_ellipsis_at(bytes, shown.size, head))) {
            head++;
        }
        while (shown.size > 0 && (width > style->w || shown.size > head || shown.size + size > TEXT_LINE_BYTES ||
                                  bytes[shown.size - 1] == ' ')) {
            size_t start = previous_character(bytes, shown.size);
            width -= glyph_measure((span_t){bytes + start, shown.size - start}, style->font);
            shown.size = start;
        }
        memcpy(bytes + shown.size, ending, size);
        shown.size += size;
    }
    draw_text(canvas, shown, style->font, style->x + (style->centred ? (style->w - width) / 2 : 0), y, style->color);
}

int text_draw_cut(canvas_t *canvas, span_t text, const text_style_t *style, int y, int most_lines) {
    for (int left = most_lines; left > 0 && text.size > 0; left--) {
        draw_fitted(canvas, left > 1 ? text_break(&text, style).text : text, span_of(""), style, y);
        y += scene_faces[style->font].height;
    }
    return y;
}

void text_draw_name(canvas_t *canvas, const char *name, const text_style_t *style, int y) {
    size_t tail = strlen(name);
    for (int i = 0; i < NAME_TAIL_CHARS && !is_ellipsis_at(name, strlen(name), previous_character(name, tail)); i++) {
        tail = previous_character(name, tail);
    }
    draw_fitted(canvas, span_of(name), span_of(name + tail), style, y);
}
