#include "screens.h"
#include "text.h"

#define TOAST_W 324
#define TOAST_LINES 4
#define TOAST_PADDING 14

void screen_toast(canvas_t *canvas) {
    span_t text = span_of(canvas->dial->toast);
    text_style_t style = text_centred(FONT_SMALL, TOAST_W, COLOR_TEXT);
    int width = glyph_measure(text, style.font);
    int height = text_height(text, &style, TOAST_LINES);
    // On a tile it keeps clear of the buttons, where a tap to dismiss it could send a reply.
    int y = MIDDLE_Y + (canvas->dial->screen == DIAL_AGENT ? 3 : 100) - height / 2;
    rect_t box = rect_centred(y - TOAST_PADDING, (width < TOAST_W ? width : TOAST_W) + 2 * TOAST_PADDING,
                              height + 2 * TOAST_PADDING);
    draw_box(canvas, box, 14, COLOR_TRACK)->edge = COLOR_INACTIVE;
    text_draw_cut(canvas, text, &style, y, TOAST_LINES);
}
