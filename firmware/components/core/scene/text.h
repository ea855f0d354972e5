// Breaking text into lines and drawing them.
#pragma once

#include "draw.h"
#include "glyph.h"

// No line shows more, however narrow its letters, so that a screenful always fits the scene.
#define TEXT_LINE_BYTES 88

typedef struct {
    scene_font_t font;
    text_mode_t mode;
    uint32_t color;
    int x, w; // of the column
    bool centred;
} text_style_t;

typedef struct {
    span_t text; // of the source, without its line break
    bool broken; // it ends in a real line break
    bool last;   // nothing follows it
    uint8_t ink; // the text_ink_t in which it starts
} text_line_t;

// Returns a style for plain text, centred on screen.
text_style_t text_centred(scene_font_t font, int w, uint32_t color);

// Takes the first line off *rest, which must not be empty. Every byte lands on exactly one line.
text_line_t text_break(span_t *rest, const text_style_t *style);

// Returns the height of text that takes no more than most_lines.
int text_height(span_t text, const text_style_t *style, int most_lines);

// Draws a line of a card, and returns where it starts. It takes one node, a second for any sign at its end, and more
// from canvas->spare_nodes for its colours.
int text_draw_line(canvas_t *canvas, text_line_t line, const text_style_t *style, int y);

// Returns the ink in which a line of rich text ends.
text_ink_t text_ink_after(text_line_t line);

// Draws plain text, ending in an ellipsis if it needs more than most_lines, and returns where it ends.
int text_draw_cut(canvas_t *canvas, span_t text, const text_style_t *style, int y, int most_lines);

// Draws a name on one line. A long one loses its middle, because sessions in one folder differ only at the end.
void text_draw_name(canvas_t *canvas, const char *name, const text_style_t *style, int y);
