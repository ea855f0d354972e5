#include "phrase.h"
#include "screens.h"
#include "text.h"
#include "widgets.h"

#define SLIDE_MS 220
#define SLIDE_FRAME_MS 20u
#define SLIDE_ROWS_PX 40
#define ROW_GAP 10
#define ROW_PADDING 12
#define ROW_INDENT 20
#define ROW_HEAD 30
#define ROW_LINES 3
#define AGE_W 52

static const text_style_t row_body_style = {
    FONT_BODY, TEXT_PLAIN, COLOR_TEXT, COLUMN_X + ROW_INDENT, COLUMN_W - ROW_INDENT - 12, false,
};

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

static int row_height(const dial_session_t *session) {
    return 2 * ROW_PADDING + ROW_HEAD + text_height(fact_row_text(session), &row_body_style, ROW_LINES);
}

static void draw_age(canvas_t *canvas, const dial_session_t *session, int y) {
    if (draw_rows_shown(canvas, y, scene_faces[FONT_SMALL].height) > 0) {
        phrase_t age = fact_row_age(canvas, session);
        int x = COLUMN_X + COLUMN_W - ROW_INDENT - glyph_measure(span_of(age.text), FONT_SMALL);
        draw_text(canvas, span_of(age.text), FONT_SMALL, x, y, COLOR_MUTED);
    }
}

static void draw_row(canvas_t *canvas, uint8_t index, rect_t rect) {
    const dial_session_t *session = &canvas->dial->sessions[index];
    scene_node_t *box = draw_box(canvas, rect, 26, COLOR_CARD);
    box->edge = COLOR_CARD_EDGE;
    char label[LIMIT_NAME_BYTES];
    widget_column_control(canvas, box, rect, (dial_control_t){DIAL_TAP_ROW, index},
                          glyph_spell(label, sizeof label, span_of(session->name), FONT_SMALL, TEXT_PLAIN));

    int y = rect.y + ROW_PADDING;
    uint32_t color = session->row == DIAL_ROW_QUESTION ? COLOR_YELLOW : COLOR_SUCCESS;
    text_style_t name = {FONT_SMALL, TEXT_PLAIN, color, rect.x + ROW_INDENT + 16, rect.w - 2 * ROW_INDENT - 16 - AGE_W,
                         false};
    draw_box(canvas, (rect_t){rect.x + ROW_INDENT, y + 10, 8, 8}, ROUND, color);
    text_draw_name(canvas, session->name, &name, y);
    draw_age(canvas, session, y);
    text_draw_cut(canvas, fact_row_text(session), &row_body_style, y + ROW_HEAD, ROW_LINES);
}

static void draw_rows(canvas_t *canvas, const uint8_t *rows, int count) {
    const dial_session_t *sessions = canvas->dial->sessions;
    int height = -ROW_GAP;
    for (int i = 0; i < count; i++) {
        height += row_height(&sessions[rows[i]]) + ROW_GAP;
    }
    int y = widget_column_begin(canvas, height) - slide_left(canvas, SLIDE_ROWS_PX);
    for (int i = 0; i < count; i++) {
        rect_t rect = {COLUMN_X, y, COLUMN_W, row_height(&sessions[rows[i]])};
        draw_row(canvas, rows[i], rect);
        y += rect.h + ROW_GAP;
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
    widget_heading(canvas, "Inbox");
    uint8_t rows[LIMIT_SESSIONS];
    int count = dial_rows(canvas->dial, rows);
    if (count > 0) {
        draw_rows(canvas, rows, count);
    } else {
        draw_icon(canvas, ICON_INBOX, MIDDLE_X, 200, COLOR_DISABLED);
        draw_centred(canvas, "Nothing new", FONT_BODY, rect_centred(240, 0, 32), COLOR_MUTED);
    }
}
