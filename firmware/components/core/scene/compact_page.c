// One page of an approval or a question in the compact layout.
#include "compact.h"
#include "pager.h"

#define SHEET_TOP 18
#define SHEET_BOTTOM 112
#define SHEET_X 3
#define SHEET_W (DIAL_COMPACT_WIDTH - 2 * SHEET_X)
#define SHEET_TEXT_X 8
#define SHEET_GAP 2
#define MARK_W 16 // the room for a folder's icon or an option's tick

static text_style_t sheet_style(char tag) {
    const int w = DIAL_COMPACT_WIDTH - SHEET_TEXT_X - SHEET_X;
    switch (tag) {
    case CARD_TITLE:
    case CARD_SINGLE:
        return (text_style_t){FONT_BOLD, TEXT_PROSE, COLOR_TEXT, SHEET_TEXT_X, w, false};
    case CARD_NOTE:
        return (text_style_t){FONT_LABEL, TEXT_PROSE, COLOR_YELLOW, SHEET_TEXT_X, w, false};
    case CARD_FOLDER:
        return (text_style_t){FONT_LABEL, TEXT_EXACT, COLOR_MUTED, SHEET_TEXT_X + MARK_W, w - MARK_W, false};
    case CARD_OPTION:
        return (text_style_t){FONT_TEXT, TEXT_PROSE, COLOR_TEXT, SHEET_TEXT_X + 2, w - MARK_W - 6, false};
    case CARD_HINT:
        return (text_style_t){FONT_LABEL, TEXT_PROSE, COLOR_MUTED, SHEET_TEXT_X + 2, w - MARK_W - 6, false};
    default:
        return (text_style_t){FONT_CODE, TEXT_EXACT, COLOR_TEXT, SHEET_TEXT_X, w, false};
    }
}

static bool is_of_option(char tag) {
    return tag == CARD_OPTION || tag == CARD_HINT;
}

static int sheet_padding(char tag) {
    return pager_has_panel(tag) ? 2 : is_of_option(tag);
}

static rect_t box_around(const page_line_t *first, const page_line_t *last) {
    int top = first->y - sheet_padding(first->tag);
    int bottom = last->y + scene_faces[sheet_style(last->tag).font].height + sheet_padding(last->tag);
    return (rect_t){SHEET_X, top, SHEET_W, bottom - top};
}

// Draws the box of the option that starts, or goes on, at this line.
static void draw_choice(canvas_t *canvas, const pager_t *pager, const page_line_t *first) {
    const dial_t *dial = canvas->dial;
    const page_line_t *last = first;
    while (last + 1 < pager->lines + pager->count && last[1].option == first->option) {
        last++;
    }
    rect_t rect = box_around(first, last);
    if (dial->card.armed && dial->keys == DIAL_KEYS_FREE) {
        char bytes[TEXT_LINE_BYTES];
        span_t label = glyph_spell(bytes, sizeof bytes, first->line.text, FONT_TEXT, TEXT_PROSE);
        compact_control(canvas, rect, 6, COLOR_CARD, (dial_control_t){DIAL_TAP_OPTION, first->option},
                        label.size > 0 ? label : span_of(" "));
    } else {
        draw_box(canvas, rect, 6, COLOR_SHEET);
    }
    card_question_t question;
    if (!card_question(dial_card_text(dial), dial->card.question, &question) || !question.multi) {
        return;
    }
    int x = rect.x + rect.w - 12;
    if (dial->card.picks[dial->card.question] >> first->option & 1) {
        draw_icon(canvas, ICON_MINI_TICK, x, rect.y + 9, COLOR_SUCCESS);
    } else {
        draw_box(canvas, (rect_t){x - 5, rect.y + 4, 10, 10}, ROUND, COLOR_CARD)->edge = COLOR_MUTED;
    }
}

// A page with room to spare spreads its records a little. An option and its hint move as one.
static void spread_records(pager_t *pager) {
    int spare = (SHEET_BOTTOM - pager->bottom) / (pager->count + 1);
    int shift = 0;
    for (page_line_t *placed = pager->lines; placed < pager->lines + pager->count; placed++) {
        shift += placed->opens && placed->tag != CARD_HINT ? (spare < 4 ? spare : 4) : 0;
        placed->y = (int16_t)(placed->y + shift);
    }
}

void compact_page(canvas_t *canvas) {
    static const page_format_t format = {SHEET_TOP, SHEET_BOTTOM, SHEET_GAP, sheet_style, sheet_padding};
    const dial_t *dial = canvas->dial;
    pager_t pager;
    pager_start(&pager, &format, dial);
    bool asks = dial_focused(dial)->request.kind == CARD_ASK;
    canvas->scene->extent = (asks ? pager_place_question : pager_place_approval)(&pager, dial);
    canvas->splits = PAGE_LINES;
    spread_records(&pager);

    for (int i = 0; i < pager.count; i++) {
        const page_line_t *placed = &pager.lines[i];
        if (placed->opens && pager_has_panel(placed->tag)) {
            draw_box(canvas, box_around(placed, placed + pager_record_lines(&pager, i) - 1), 6, COLOR_SHEET);
        } else if (placed->opens && placed->tag == CARD_FOLDER) {
            draw_icon(canvas, ICON_MINI_FOLDER, SHEET_TEXT_X + 6, placed->y + 7, COLOR_MUTED);
        } else if (placed->opens && (placed->tag == CARD_OPTION || (placed->tag == CARD_HINT && i == 0))) {
            draw_choice(canvas, &pager, placed);
        }
        text_style_t style = sheet_style(placed->tag);
        style.color = placed->color;
        text_draw_line(canvas, placed->line, &style, placed->y);
    }
}
