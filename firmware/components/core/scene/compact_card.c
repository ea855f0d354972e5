// What surrounds every request in the compact layout. More is in the heading and is never highlighted: the keys that
// turn pages press nothing.
#include "compact.h"

static rect_t bar_place(int x, int w) {
    return (rect_t){x, COMPACT_BAR_Y, w, COMPACT_BAR_H};
}

static bool takes_keys(const dial_t *dial) {
    return dial->card.armed && dial->keys == DIAL_KEYS_FREE;
}

static void draw_bar_offer(canvas_t *canvas, button_t button, rect_t place) {
    if (dial_card_offers(canvas->dial, button.tap)) {
        compact_button(canvas, &button, place, takes_keys(canvas->dial));
    }
}

static void draw_card_bar(canvas_t *canvas) {
    static const button_t done = {"Done", DIAL_TAP_DONE, COLOR_PRIMARY, COLOR_WHITE};
    const dial_t *dial = canvas->dial;
    const dial_card_t *card = &dial->card;
    uint8_t kind = dial_focused(dial)->request.kind;
    rect_t first = bar_place(3, 50);
    rect_t second = bar_place(57, 46);
    card_question_t question;
    if (card_question(dial_card_text(dial), card->question, &question) && question.multi) {
        compact_button(canvas, &done, first, takes_keys(dial) && dial_card_offers(dial, DIAL_TAP_DONE));
    } else if (card->ready && !card->allowable && (kind == CARD_APPROVE || kind == CARD_OVERSIZE)) {
        draw_centred(canvas, kind == CARD_APPROVE ? "Read on" : "Too long", FONT_LABEL, first, COLOR_DISABLED);
    }
    draw_bar_offer(canvas, (button_t){card->confirming ? "Yes" : "Allow", DIAL_TAP_ALLOW, COLOR_PRIMARY, COLOR_WHITE},
                   first);
    if (card->confirming) {
        draw_bar_offer(canvas, (button_t){"No", DIAL_TAP_CLOSE, COLOR_NO, COLOR_TEXT}, second);
    }
    draw_bar_offer(canvas, (button_t){"Deny", DIAL_TAP_DENY, COLOR_DANGER, COLOR_RED}, second);
    draw_bar_offer(canvas, (button_t){"Always", DIAL_TAP_ALWAYS, COLOR_CARD, COLOR_ACCENT}, bar_place(107, 52));
    draw_bar_offer(canvas, (button_t){"At terminal", DIAL_TAP_TERMINAL, COLOR_CARD, COLOR_TEXT}, bar_place(163, 74));
}

static void draw_paused_bar(canvas_t *canvas) {
    rect_t rect = bar_place(3, DIAL_COMPACT_WIDTH - 6);
    draw_box(canvas, rect, ROUND, COLOR_YELLOW);
    draw_centred(canvas, "Typing paused. Fn Tab to answer", FONT_LABEL, rect, COLOR_BLACK);
}

// Says what the next key would do, and returns where that starts.
static int draw_next_step(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    bool keyboard = compact_has_keyboard(canvas);
    if (!takes_keys(dial)) {
        return COMPACT_RIGHT;
    }
    if (canvas->scene->highlight != 0) {
        return compact_note(canvas, keyboard ? "Enter" : "A: press", COMPACT_RIGHT, COMPACT_HEADING_Y, COLOR_MUTED);
    }
    if (!dial_card_offers(dial, DIAL_TAP_MORE)) {
        const char *arrow = dial_card_offers(dial, DIAL_TAP_OPTION) ? "↓ Choose" : "→ Choose";
        return compact_note(canvas, keyboard ? arrow : "B: choose", COMPACT_RIGHT, COMPACT_HEADING_Y, COLOR_MUTED);
    }
    rect_t rect = {COMPACT_RIGHT - 53, COMPACT_HEADING_Y, 56, 14};
    draw_control(canvas, draw_box(canvas, rect, ROUND, COLOR_OPTION), (dial_control_t){DIAL_TAP_MORE, 0},
                 span_of("More"));
    draw_centred(canvas, keyboard ? "↓ More" : "B: more", FONT_LABEL, rect, COLOR_TEXT);
    return rect.x;
}

static void draw_card_heading(canvas_t *canvas, const dial_session_t *session) {
    const dial_t *dial = canvas->dial;
    text_style_t style = {FONT_LABEL, TEXT_PLAIN, COLOR_YELLOW, COMPACT_TITLE_X, COMPACT_RIGHT - COMPACT_TITLE_X,
                          false};
    if (dial->card.confirming) {
        style.x = COMPACT_MARGIN + 2;
    }
    if (dial->toast[0] != '\0') {
        text_draw_cut(canvas, span_of(dial->toast), &style, COMPACT_HEADING_Y, 1);
        return;
    }
    phrase_t question = fact_position(" Q", fact_question(dial));
    phrase_t page = fact_position("  ", (position_t){dial->card.page, canvas->scene->extent.pages});
    phrase_t queue = session->request.more > 0 ? phrase_number(" +", session->request.more, "") : (phrase_t){""};
    int x = compact_note(canvas, queue.text, draw_next_step(canvas) - 6, COMPACT_HEADING_Y, COLOR_YELLOW);
    x = compact_note(canvas, page.text, x, COMPACT_HEADING_Y, COLOR_TEXT);
    x = compact_note(canvas, question.text, x, COMPACT_HEADING_Y, COLOR_MUTED);
    style.color = COLOR_MUTED;
    style.w = x - style.x;
    text_draw_name(canvas, session->name, &style, COMPACT_HEADING_Y);
}

// Nothing can be agreed to on such a card, so its title may be cut.
static void draw_card_notice(canvas_t *canvas, const char *advice) {
    span_t title = span_of("");
    card_find(dial_card_text(canvas->dial), CARD_TITLE, &title);
    text_style_t style = compact_centred(FONT_BOLD, COLOR_TEXT);
    int y = 70 - text_height(title, &style, 3) / 2;
    draw_icon(canvas, ICON_MINI_TERMINAL, COMPACT_MIDDLE, y - 15, COLOR_YELLOW);
    y = text_draw_cut(canvas, title, &style, y, 3);
    compact_line(canvas, advice, FONT_LABEL, y + 2, COLOR_MUTED);
}

void compact_card(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    const dial_session_t *session = dial_focused(dial);
    uint8_t kind = session->request.kind;
    if (!dial->card.ready) {
        compact_line(canvas, "Loading…", FONT_TEXT, 56, COLOR_MUTED);
    } else if (kind == CARD_APPROVE || kind == CARD_ASK) {
        compact_page(canvas);
    } else {
        draw_card_notice(canvas,
                         kind == CARD_OVERSIZE ? "Read this one at the terminal" : "Answer this one at the terminal");
    }
    // The Always confirmation is left by its No, which is the same control under another name.
    if (!dial->card.confirming) {
        compact_close(canvas, takes_keys(dial));
    }
    (dial->keys == DIAL_KEYS_FREE ? draw_card_bar : draw_paused_bar)(canvas);
    draw_card_heading(canvas, session);
}
