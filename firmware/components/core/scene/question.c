// A question: its prompt, any detail and its options, whole, in one scrolling column.
#include <limits.h>

#include "screens.h"
#include "text.h"
#include "widgets.h"

#define PROMPT_GAP 12
#define OPTION_GAP 8
#define OPTION_PADDING 12
#define OPTION_INDENT 18
#define DETAIL_PADDING 8
#define TICK 30
#define LABEL_BYTES 127

// A column full of two-node lines leaves the scene room for this many to take two nodes more.
#define QUESTION_SPLITS 6

static const text_style_t prompt_style = {
    FONT_STRONG, TEXT_PROSE, COLOR_TEXT, MIDDLE_X - COLUMN_TEXT_W / 2, COLUMN_TEXT_W, true,
};

typedef struct {
    span_t label;
    span_t hint;
    uint8_t index;
    bool multi;
} option_t;

// Each part returns where it ends. With no canvas it only measures.
static int lay_text(canvas_t *canvas, span_t text, const text_style_t *style, int y) {
    return canvas != NULL ? text_draw_whole(canvas, text, style, y) : y + text_height(text, style, INT_MAX);
}

static int lay_detail(canvas_t *canvas, span_t detail, int y) {
    static const text_style_t style = {FONT_MONO, TEXT_EXACT, COLOR_TEXT, COLUMN_X + 12, 325, false};
    int height = text_height(detail, &style, INT_MAX) + 2 * DETAIL_PADDING;
    if (canvas != NULL) {
        draw_box(canvas, (rect_t){COLUMN_X, y, COLUMN_W, height}, 14, COLOR_SHEET);
        text_draw_whole(canvas, detail, &style, y + DETAIL_PADDING);
    }
    return y + height + PROMPT_GAP;
}

static int lay_option_text(canvas_t *canvas, const option_t *option, bool enabled, int y) {
    int width = COLUMN_W - OPTION_INDENT - (option->multi ? TICK + 16 : 8);
    text_style_t style = {FONT_BODY, TEXT_PROSE, enabled ? COLOR_TEXT : COLOR_DISABLED, COLUMN_X + OPTION_INDENT,
                          width,     false};
    int least = y + scene_faces[style.font].height;
    y = lay_text(canvas, option->label, &style, y);
    style.font = FONT_SMALL;
    style.color = color_blend(style.color, COLOR_OPTION, 35);
    return lay_text(canvas, option->hint, &style, y > least ? y : least);
}

static void draw_option_box(canvas_t *canvas, const option_t *option, bool enabled, rect_t rect) {
    const dial_card_t *card = &canvas->dial->card;
    bool picked = option->multi && (card->picks[card->question] >> option->index & 1) != 0;
    scene_node_t *box = draw_box(canvas, rect, 14, enabled ? COLOR_OPTION : COLOR_SHEET);
    if (picked) {
        box->edge = COLOR_SUCCESS;
    }
    if (enabled) {
        char bytes[LABEL_BYTES];
        span_t label = glyph_spell(bytes, sizeof bytes, option->label, FONT_BODY, TEXT_PROSE);
        widget_column_control(canvas, box, rect, (dial_control_t){DIAL_TAP_OPTION, option->index}, label);
    }
    int x = rect.x + rect.w - 14 - TICK / 2;
    int y = rect.y + OPTION_PADDING + scene_faces[FONT_BODY].height / 2;
    if (picked) {
        draw_icon(canvas, ICON_TICK, x, y, COLOR_SUCCESS);
    } else if (option->multi) {
        draw_box(canvas, (rect_t){x - 11, y - 11, 22, 22}, ROUND, box->color)->edge = COLOR_MUTED;
    }
}

static int lay_option(canvas_t *canvas, const option_t *option, int y) {
    rect_t rect = {COLUMN_X, y, COLUMN_W, lay_option_text(NULL, option, false, 0) + 2 * OPTION_PADDING};
    if (canvas != NULL && draw_rows_shown(canvas, rect.y, rect.h) > 0) {
        bool enabled = canvas->dial->card.armed && dial_card_offers(canvas->dial, DIAL_TAP_OPTION);
        draw_option_box(canvas, option, enabled, rect);
        lay_option_text(canvas, option, enabled, y + OPTION_PADDING);
    }
    return y + rect.h + OPTION_GAP;
}

static int lay_question(canvas_t *canvas, span_t card, const card_question_t *question, int y) {
    y = lay_text(canvas, question->prompt, &prompt_style, y) + PROMPT_GAP;
    span_t detail;
    if (card_find(card, CARD_BODY, &detail) && detail.size > 0) {
        y = lay_detail(canvas, detail, y);
    }
    option_t option = {.multi = question->multi};
    card_record_t record;
    for (span_t rest = question->records; card_next(&rest, &record);) {
        if (record.tag == CARD_OPTION) {
            option.label = record.text;
            span_t ahead = rest;
            option.hint = card_next(&ahead, &record) && record.tag == CARD_HINT ? record.text : span_of("");
            y = lay_option(canvas, &option, y);
            option.index++;
        }
    }
    return y - OPTION_GAP;
}

position_t screen_question(canvas_t *canvas) {
    span_t card = dial_card_text(canvas->dial);
    position_t position = fact_question(canvas->dial);
    card_question_t question;
    if (card_question(card, position.index, &question)) {
        int height = lay_question(NULL, card, &question, 0);
        int top = widget_column_begin(canvas, height);
        canvas->splits = QUESTION_SPLITS;
        lay_question(canvas, card, &question, top + (height < COLUMN_H ? (COLUMN_H - height) / 2 : 0));
        widget_column_end(canvas);
    }
    return position;
}
