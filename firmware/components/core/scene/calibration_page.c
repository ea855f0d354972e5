#include "phrase.h"
#include "screens.h"
#include "text.h"
#include "widgets.h"

static scene_node_t *draw_spot(canvas_t *canvas, point_t place, int radius, int corner, uint32_t color) {
    rect_t rect = {(int)(place.x + 0.5F) - radius, (int)(place.y + 0.5F) - radius, 2 * radius, 2 * radius};
    return draw_box(canvas, rect, corner, color);
}

static void draw_instruction(canvas_t *canvas, const char *title, const char *detail, int y) {
    text_style_t style = text_centred(FONT_SMALL, 270, COLOR_MUTED);
    draw_centred(canvas, title, FONT_STRONG, rect_centred(y, 0, 36), COLOR_TEXT);
    text_draw_cut(canvas, span_of(detail), &style, y + 40, 4);
}

static void draw_drag(canvas_t *canvas, const calibration_t *calibration) {
    static const char *const titles[CALIBRATION_DRAGS] = {"Drag up", "Drag down", "Drag left", "Drag right"};
    const char *detail = calibration->repeated ? "Those did not agree. Once more, to the orange dot."
                                               : "Rest on the orange dot until it turns green.";
    // The words keep out of the finger's way.
    draw_instruction(canvas, titles[calibration->step], detail, calibration->step == 0 ? 272 : 96);
    if (calibration->step == 0) {
        draw_centred(canvas, "Hold both pushers to cancel", FONT_SMALL, rect_centred(372, 0, 26), COLOR_DISABLED);
    }
    draw_spot(canvas, touch_node_place(0), 10, ROUND, COLOR_WHITE);
    draw_spot(canvas, calibration_target(calibration), 14, ROUND, calibration->caught ? COLOR_WORKING : COLOR_ORANGE);
}

static void draw_lap(canvas_t *canvas, const calibration_t *calibration) {
    draw_spot(canvas, touch_node_place(0), 170, ROUND, COLOR_BLACK)->edge = COLOR_MUTED;
    for (int sector = 0; sector < TOUCH_SECTORS; sector++) {
        bool covered = calibration->lap_counts[sector] >= CALIBRATION_LAP_SAMPLES;
        draw_spot(canvas, touch_node_place(touch_node(TOUCH_RINGS - 1, sector)), 7, ROUND,
                  covered ? COLOR_WORKING : COLOR_ORANGE);
    }
    const char *way = calibration->step == 0 ? "Slowly, clockwise" : "Now counter-clockwise";
    draw_instruction(canvas, "Trace the ring", calibration->caught ? "Lift your finger" : way, 198);
}

// Each target differs from the last, so that the eye finds it anew and the finger aims as it does in use.
static void draw_target(canvas_t *canvas, const calibration_t *calibration) {
    static const int radii[] = {10, 14, 18, 22};
    static const uint32_t colors[] = {0xFF7A00, 0x00D9FF, 0x9DFF00, 0xFF3BD4, 0xFFFFFF};
    int tap = calibration->step;
    int radius = radii[(3 * tap + 1) % 4];
    bool round = tap % 4 < 2;
    point_t place = calibration_target(calibration);
    draw_spot(canvas, place, radius, round ? ROUND : 6, colors[(2 * tap + 3) % 5]);
    draw_spot(canvas, place, tap % 2 == 1 ? radius - 4 : 4, round ? ROUND : 2, COLOR_BLACK);
    draw_spot(canvas, place, 1, 0, COLOR_WHITE);
}

static void draw_result(canvas_t *canvas, const calibration_t *calibration) {
    static const button_t done = {"Done", DIAL_TAP_CLOSE, COLOR_PRIMARY, COLOR_WHITE};
    phrase_t error = phrase_number("Mean error ", (uint32_t)(calibration_error(calibration) + 0.5F), " px");
    draw_icon(canvas, ICON_TICK, MIDDLE_X, 124, COLOR_SUCCESS);
    draw_instruction(canvas, "Touch is calibrated", error.text, 156);
    widget_button(canvas, &done, rect_centred(256, 160, 56), FONT_BODY, true);
    draw_centred(canvas, "Press both pushers to redo", FONT_SMALL, rect_centred(340, 0, 26), COLOR_DISABLED);
}

void screen_calibration(canvas_t *canvas) {
    const calibration_t *calibration = &canvas->dial->calibration;
    switch (calibration->stage) {
    case CALIBRATION_DRAG:
        draw_drag(canvas, calibration);
        break;
    case CALIBRATION_LAP:
        draw_lap(canvas, calibration);
        break;
    case CALIBRATION_READY:
        draw_instruction(canvas, "Tap to start", "Tap 51 targets as you would buttons. The left pusher undoes a tap.",
                         172);
        break;
    case CALIBRATION_TAP:
        draw_target(canvas, calibration);
        break;
    default:
        draw_result(canvas, calibration);
        break;
    }
}
