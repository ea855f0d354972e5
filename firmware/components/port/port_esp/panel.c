// Joins the renderer to the board's panel.
#include "board.h"
#include "internal.h"
#include "render.h"

static bool draw_window(void *context, scene_rect_t window, const uint8_t *pixels) {
    (void)context;
    return board_draw(window.x, window.y, window.w, window.h, pixels);
}

static bool wait_for_window(void *context) {
    (void)context;
    return board_draw_wait();
}

static void set_light(void *context, uint8_t percent) {
    (void)context;
    board_light(percent);
}

void panel_start(app_port_t *port) {
    bool compact = board_info.width == DIAL_COMPACT_WIDTH;
    render_panel_t panel = {
        .width = (int16_t)board_info.width,
        .height = (int16_t)board_info.height,
        .odd_windows = compact,
        .draw = draw_window,
        .wait = wait_for_window,
    };
    render_init(&panel, port);
    port->light = set_light;
    if (compact) {
        port->form = board_info.has_keyboard ? DIAL_FORM_KEYBOARD : DIAL_FORM_BUTTONS;
    }
}
