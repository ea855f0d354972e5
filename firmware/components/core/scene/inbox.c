#include "screens.h"
#include "status.h"
#include "widgets.h"

#define SLIDE_MS 220
#define SLIDE_FRAME_MS 20u
#define SLIDE_ROWS_PX 40
#define ROW_H 70
#define ROW_PITCH 77
#define ROW_PADDING 9
#define ROW_INDENT 18

// Returns how much of a distance is still to slide, easing out.
static int slide_left(canvas_t *canvas, int distance) {
    uint32_t elapsed = canvas->dial->now - canvas->dial->screen_since;
    if (elapsed >= SLIDE_MS) {
        return 0;
    }
    draw_every(canvas, elapsed, SLIDE_FRAME_MS);
    int left = SLIDE_MS - (int)(elapsed - elapsed % SLIDE_FRAME_MS);
    return distance * left * left / (SLIDE_MS * SLIDE_MS);
}

static void draw_row(canvas_t *canvas, uint8_t index, rect_t rect) {
    const dial_session_t *session = &canvas->dial->sessions[index];
    scene_node_t *box = draw_box(canvas, rect, 22, COLOR_CARD);
    box->edge = COLOR_CARD_EDGE;
    char label[LIMIT_NAME_BYTES];
    widget_column_control(canvas, box, rect, (dial_control_t){DIAL_TAP_ROW, index},
                          glyph_spell(label, sizeof label, span_of(session->name), FONT_SMALL, TEXT_PLAIN));

    int y = rect.y + ROW_PADDING;
    uint32_t color = fact_color(dial_state_of(session));
    phrase_t age = fact_row_age(canvas, session);
    int age_x = rect.x + rect.w - ROW_INDENT - glyph_measure(span_of(age.text), FONT_SMALL);
    text_style_t style = {FONT_SMALL, TEXT_PLAIN, color, rect.x + ROW_INDENT + 16, 0, false};
    style.w = age_x - 8 - style.x;
    draw_box(canvas, (rect_t){rect.x + ROW_INDENT, y + 10, 8, 8}, ROUND, color);
    text_draw_name(canvas, session->name, &style, y);
    draw_text(canvas, span_of(age.text), FONT_SMALL, age_x, y, COLOR_MUTED);
    style = (text_style_t){FONT_SMALL, TEXT_PLAIN, COLOR_TEXT, rect.x + ROW_INDENT, rect.w - ROW_INDENT - 12, false};
    status_text(canvas, session, fact_row_text(session), &style, y + scene_faces[FONT_SMALL].height, 1);
}

static void draw_rows(canvas_t *canvas, const uint8_t *rows, int count) {
    int y = widget_column_begin(canvas, (count - 1) * ROW_PITCH + ROW_H) - slide_left(canvas, SLIDE_ROWS_PX);
    for (int i = 0; i < count; i++, y += ROW_PITCH) {
        if (draw_rows_shown(canvas, y, ROW_H) > 0) {
            draw_row(canvas, rows[i], (rect_t){COLUMN_X, y, COLUMN_W, ROW_H});
        }
    }
    widget_column_end(canvas);
}

// The sheet drops the whole way. The rows drop only a little, so they can be tapped at once and stay on screen.
void screen_inbox(canvas_t *canvas) {
    canvas->scene->background = COLOR_SHEET;
    int uncovered = slide_left(canvas, DIAL_HEIGHT - COLUMN_Y);
    if (uncovered > 0) {
        draw_box(canvas, (rect_t){0, DIAL_HEIGHT - uncovered, DIAL_WIDTH, uncovered}, 0, COLOR_BLACK);
    }
    widget_close(canvas, true);
    uint8_t rows[LIMIT_SESSIONS];
    int count = dial_rows(canvas->dial, rows);
    widget_heading(canvas, count > 0 ? phrase_number("Inbox · ", (uint32_t)count, "").text : "Inbox");
    if (count > 0) {
        draw_rows(canvas, rows, count);
    } else {
        draw_icon(canvas, ICON_INBOX, MIDDLE_X, 200, COLOR_DISABLED);
        draw_centred(canvas, "Nothing new", FONT_BODY, rect_centred(240, 0, 32), COLOR_MUTED);
    }
}
