#include "screens.h"
#include "text.h"
#include "widgets.h"

// Yes ends above the tile's Stop, so that a double tap on Stop cancels nothing.
void screen_confirm(canvas_t *canvas) {
    static const button_t yes = {"Yes", DIAL_TAP_YES, COLOR_YES, COLOR_WHITE};
    static const button_t no = {"No", DIAL_TAP_CLOSE, COLOR_NO, COLOR_TEXT};
    text_style_t name = text_centred(FONT_BODY, 360, COLOR_MUTED);
    draw_centred(canvas, "Cancel task?", FONT_TITLE, rect_centred(110, 0, 48), COLOR_TEXT);
    text_draw_name(canvas, dial_focused(canvas->dial)->name, &name, 162);
    widget_button(canvas, &yes, (rect_t){94, 224, 280, 64}, FONT_STRONG, true);
    widget_button(canvas, &no, (rect_t){94, 300, 280, 64}, FONT_STRONG, true);
}
