#include "widgets.h"

#include "facts.h"
#include "text.h"

#define DIMMED_PERCENT 55
#define THUMB_TRACK 140
#define THUMB_LEAST 20
#define LEAST_TAPPABLE 40

static uint32_t dimmed(const canvas_t *canvas, uint32_t color, bool enabled) {
    return enabled ? color : color_blend(color, canvas->scene->background, DIMMED_PERCENT);
}

static scene_node_t *draw_pill(canvas_t *canvas, const button_t *button, rect_t rect, bool enabled) {
    scene_node_t *box = draw_box(canvas, rect, ROUND, dimmed(canvas, button->fill, enabled));
    if (enabled) {
        draw_control(canvas, box, (dial_control_t){button->tap, 0}, span_of(button->label));
    }
    return box;
}

void widget_button(canvas_t *canvas, const button_t *button, rect_t rect, scene_font_t font, bool enabled) {
    draw_pill(canvas, button, rect, enabled);
    draw_centred(canvas, button->label, font, rect, dimmed(canvas, button->ink, enabled));
}

void widget_icon_button(canvas_t *canvas, const button_t *button, rect_t rect, scene_icon_t icon, bool enabled) {
    draw_pill(canvas, button, rect, enabled);
    draw_icon(canvas, icon, rect.x + rect.w / 2, rect.y + rect.h / 2, dimmed(canvas, button->ink, enabled));
}

void widget_voice_button(canvas_t *canvas, rect_t rect, bool enabled) {
    static const button_t voice = {"Voice", DIAL_TAP_VOICE, COLOR_VOICE, COLOR_WORKING};
    draw_pill(canvas, &voice, rect, enabled)->edge = dimmed(canvas, COLOR_VOICE_EDGE, enabled);
    draw_icon(canvas, ICON_MIC, rect.x + rect.w / 2, rect.y + rect.h / 2, enabled ? voice.ink : COLOR_INACTIVE);
}

void widget_close(canvas_t *canvas, bool enabled) {
    button_t pill = {"Close", DIAL_TAP_CLOSE, color_blend(canvas->scene->background, COLOR_TEXT, 12), COLOR_TEXT};
    widget_icon_button(canvas, &pill, rect_centred(16, 60, 32), ICON_CLOSE, enabled);
}

void widget_heading(canvas_t *canvas, const char *text) {
    text_style_t style = text_centred(FONT_SMALL, HEADING_W, COLOR_MUTED);
    text_draw_name(canvas, text, &style, HEADING_Y);
}

static uint32_t dot_color(const dial_session_t *session, bool marked) {
    dial_state_t state = dial_state_of(session);
    return marked && state == DIAL_STATE_IDLE ? COLOR_TEXT : fact_color(state);
}

void widget_session_dots(canvas_t *canvas, int middle, int y, int size, int marked) {
    const dial_t *dial = canvas->dial;
    int longer = size * 3 / 2;
    int x = middle - ((2 * dial->count - 1) * size + (marked == DIAL_NONE ? 0 : longer)) / 2;
    for (int i = 0; i < dial->count; i++) {
        rect_t dot = {x, y, size + (i == marked ? longer : 0), size};
        draw_box(canvas, dot, ROUND, dot_color(&dial->sessions[i], i == marked));
        x += dot.w + size;
    }
}

uint32_t widget_inbox_count(const dial_t *dial) {
    uint8_t rows[LIMIT_SESSIONS];
    return (uint32_t)dial_rows(dial, rows);
}

static void draw_thumb(canvas_t *canvas, int scroll, int height) {
    rect_t track = {COLUMN_X + COLUMN_W + 16, MIDDLE_Y - THUMB_TRACK / 2, 4, THUMB_TRACK};
    rect_t thumb = track;
    thumb.h = THUMB_LEAST + (THUMB_TRACK - THUMB_LEAST) * COLUMN_H / height;
    thumb.y += (THUMB_TRACK - thumb.h) * scroll / (height - COLUMN_H);
    draw_box(canvas, track, ROUND, COLOR_TRACK_EDGE);
    draw_box(canvas, thumb, ROUND, COLOR_MUTED);
}

int widget_column_begin(canvas_t *canvas, int height) {
    int most = height > COLUMN_H ? height - COLUMN_H : 0;
    int scroll = canvas->dial->scroll < most ? (int)canvas->dial->scroll : most;
    if (most > 0) {
        draw_thumb(canvas, scroll, height);
    }
    canvas->scene->extent.scroll_max = most;
    canvas->scene->clip = (scene_rect_t){COLUMN_X, COLUMN_Y, COLUMN_W, COLUMN_H};
    canvas->clipping = true;
    return COLUMN_Y - scroll;
}

void widget_column_end(canvas_t *canvas) {
    canvas->clipping = false;
}

void widget_column_control(canvas_t *canvas, scene_node_t *box, rect_t rect, dial_control_t control, span_t label) {
    if (draw_rows_shown(canvas, rect.y, rect.h) >= LEAST_TAPPABLE) {
        draw_control(canvas, box, control, label);
    }
}
