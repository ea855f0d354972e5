#include "phrase.h"
#include "screens.h"
#include "widgets.h"

#define TRACK_X 21
#define TRACK_W 426

// At the floor the fill is a disc as high as the track.
static const rect_t brightness_track = {TRACK_X, 231, TRACK_W, 84};

uint8_t scene_slider_percent(int x) {
    int percent = ((x - TRACK_X) * 100 + TRACK_W / 2) / TRACK_W;
    if (percent < LIMIT_BRIGHTNESS_FLOOR) {
        return LIMIT_BRIGHTNESS_FLOOR;
    }
    return (uint8_t)(percent < 100 ? percent : 100);
}

void screen_brightness(canvas_t *canvas) {
    static const button_t back = {"Back", DIAL_TAP_CLOSE, COLOR_NO, COLOR_TEXT};
    uint8_t percent = canvas->dial->settings.brightness;
    phrase_t value = phrase_number("", percent, "%");
    draw_centred(canvas, "Brightness", FONT_BODY, rect_centred(96, 0, 32), COLOR_MUTED);
    draw_centred(canvas, value.text, FONT_NUMERALS, rect_centred(132, 0, 72), COLOR_TEXT);

    scene_node_t *track = draw_box(canvas, brightness_track, ROUND, COLOR_TRACK);
    track->edge = COLOR_TRACK_EDGE;
    draw_control(canvas, track, (dial_control_t){DIAL_TAP_SLIDER, 0}, span_of("Brightness"));
    rect_t fill = brightness_track;
    fill.w = TRACK_W * percent / 100;
    draw_box(canvas, fill, ROUND, COLOR_BRIGHTNESS);
    draw_icon(canvas, ICON_BRIGHTNESS, fill.x + fill.h / 2, fill.y + fill.h / 2, COLOR_WHITE);
    widget_button(canvas, &back, rect_centred(352, 140, 52), FONT_BODY, true);
}
