// What surrounds a page in the compact layout. More is in the heading and is never highlighted: the keys that turn
// pages press nothing.
#include "compact.h"
#include "page.h"

// The most of the heading that a name keeps beside a toast.
#define TOASTED_NAME_W 60

typedef enum { SLOT_AGREE, SLOT_REFUSE, SLOT_REPLY, SLOT_ALWAYS, SLOT_TERMINAL, SLOTS } bar_slot_t;

// The buttons move closer together to make room for Reply.
static rect_t bar_place(const dial_t *dial, bar_slot_t slot) {
    static const struct {
        uint8_t x, w;
    } places[][SLOTS] = {{{3, 50}, {57, 46}, {0, 0}, {107, 52}, {163, 74}},
                         {{3, 37}, {43, 35}, {81, 37}, {121, 46}, {170, 67}}};
    bool tight = dial_card_offers(dial, DIAL_TAP_REPLY);
    return (rect_t){places[tight][slot].x, COMPACT_BAR_Y, places[tight][slot].w, COMPACT_BAR_H};
}

static void draw_bar_offer(canvas_t *canvas, button_t button, bar_slot_t slot) {
    const dial_t *dial = canvas->dial;
    if (dial_card_offers(dial, button.tap)) {
        compact_button(canvas, &button, bar_place(dial, slot), dial_card_heeds(dial, button.tap));
    }
}

static void draw_card_bar(canvas_t *canvas, page_shown_t page) {
    static const button_t done = {"Done", DIAL_TAP_DONE, COLOR_PRIMARY, COLOR_WHITE};
    const dial_t *dial = canvas->dial;
    dial_stage_t stage = (dial_stage_t)dial->card.stage;
    const char *why_not = page.options_follow ? "Options ↓" : fact_why_not_allowed(dial);
    card_question_t question;
    if (why_not != NULL && !dial_card_offers(dial, DIAL_TAP_REPLY)) {
        rect_t place = bar_place(dial, SLOT_AGREE);
        place.w += page.options_follow ? 4 : 0;
        draw_centred(canvas, why_not, FONT_LABEL, place, page.options_follow ? COLOR_TEXT : COLOR_DISABLED);
    } else if (dial_card_question(dial, &question) && question.multi) {
        compact_button(canvas, &done, bar_place(dial, SLOT_AGREE), dial_card_heeds(dial, DIAL_TAP_DONE));
    }
    const char *allow = stage == DIAL_STAGE_ALWAYS ? "Yes" : "Allow";
    draw_bar_offer(canvas, (button_t){allow, DIAL_TAP_ALLOW, COLOR_PRIMARY, COLOR_WHITE}, SLOT_AGREE);
    draw_bar_offer(canvas, (button_t){"Send", DIAL_TAP_YES, COLOR_PRIMARY, COLOR_WHITE}, SLOT_AGREE);
    if (stage != DIAL_STAGE_REQUEST) {
        const char *no = stage == DIAL_STAGE_ALWAYS ? "No" : "Back";
        draw_bar_offer(canvas, (button_t){no, DIAL_TAP_CLOSE, COLOR_NO, COLOR_TEXT}, SLOT_REFUSE);
    }
    draw_bar_offer(canvas, (button_t){"Deny", DIAL_TAP_DENY, COLOR_DANGER, COLOR_RED}, SLOT_REFUSE);
    draw_bar_offer(canvas, (button_t){"Reply", DIAL_TAP_REPLY, COLOR_DANGER, COLOR_RED}, SLOT_REPLY);
    draw_bar_offer(canvas, (button_t){"Always", DIAL_TAP_ALWAYS, COLOR_CARD, COLOR_ACCENT}, SLOT_ALWAYS);
    draw_bar_offer(canvas, (button_t){"Back", DIAL_TAP_PREVIOUS, COLOR_CARD, COLOR_TEXT}, SLOT_ALWAYS);
    draw_bar_offer(canvas, (button_t){"At terminal", DIAL_TAP_TERMINAL, COLOR_CARD, COLOR_TEXT}, SLOT_TERMINAL);
}

static void draw_whole_bar(canvas_t *canvas, const char *text, uint32_t fill, uint32_t ink) {
    rect_t rect = {3, COMPACT_BAR_Y, DIAL_COMPACT_WIDTH - 6, COMPACT_BAR_H};
    draw_box(canvas, rect, ROUND, fill);
    draw_centred(canvas, text, FONT_LABEL, rect, ink);
}

// Says what the next key would do, and returns where that starts.
static int draw_next_step(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    bool keyboard = compact_has_keyboard(canvas);
    if (dial_card_takes_keys(dial)) {
        return COMPACT_RIGHT;
    }
    if (canvas->scene->highlight != 0) {
        return compact_note(canvas, keyboard ? "Enter" : "A: press", COMPACT_RIGHT, COMPACT_HEADING_Y, COLOR_MUTED);
    }
    if (dial_card_heeds(dial, DIAL_TAP_MORE)) {
        rect_t rect = {COMPACT_RIGHT - 53, COMPACT_HEADING_Y, 56, 14};
        draw_control(canvas, draw_box(canvas, rect, ROUND, COLOR_OPTION), (dial_control_t){DIAL_TAP_MORE, 0},
                     span_of("More"));
        draw_centred(canvas, keyboard ? "↓ More" : "B: more", FONT_LABEL, rect, COLOR_TEXT);
        return rect.x;
    }
    if (!dial_card_heeds(dial, DIAL_TAP_CLOSE)) {
        return COMPACT_RIGHT;
    }
    const char *arrow = dial_card_offers(dial, DIAL_TAP_OPTION) ? "↓ Choose" : "→ Choose";
    return compact_note(canvas, keyboard ? arrow : "B: choose", COMPACT_RIGHT, COMPACT_HEADING_Y, COLOR_MUTED);
}

static void draw_card_heading(canvas_t *canvas, page_shown_t page) {
    const dial_t *dial = canvas->dial;
    const char *name = dial_focused(dial)->name;
    text_style_t style = {FONT_LABEL, TEXT_PLAIN, COLOR_MUTED, COMPACT_TITLE_X, TOASTED_NAME_W, false};
    if (dial->card.stage != DIAL_STAGE_REQUEST) {
        style.x = COMPACT_MARGIN + 2;
    }
    if (dial->toast[0] != '\0') {
        int name_w = glyph_measure(span_of(name), style.font);
        int x = style.x + (name_w < style.w ? name_w : style.w) + 6;
        text_style_t toast = {FONT_LABEL, TEXT_PLAIN, COLOR_YELLOW, x, COMPACT_RIGHT - x, false};
        text_draw_cut(canvas, span_of(dial->toast), &toast, COMPACT_HEADING_Y, 1);
    } else {
        int x = draw_next_step(canvas) - 6;
        x = compact_note(canvas, fact_card_queue(dial).text, x, COMPACT_HEADING_Y, COLOR_YELLOW);
        x = compact_note(canvas, fact_position("  ", page.position).text, x, COMPACT_HEADING_Y, COLOR_TEXT);
        style.w = compact_note(canvas, fact_card_part(dial).text, x, COMPACT_HEADING_Y, COLOR_MUTED) - style.x;
    }
    text_draw_name(canvas, name, &style, COMPACT_HEADING_Y);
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
    page_shown_t page = {{0, 1}, false};
    if (!dial->card.ready) {
        compact_line(canvas, "Loading…", FONT_TEXT, 56, COLOR_MUTED);
    } else if (fact_card_advice(dial) != NULL) {
        draw_card_notice(canvas, fact_card_advice(dial));
    } else {
        page = page_draw(canvas);
    }
    // A later stage is left by its No or Back, which is the same control under another name.
    if (dial->card.stage == DIAL_STAGE_REQUEST) {
        compact_close(canvas, dial_card_heeds(dial, DIAL_TAP_CLOSE));
    }
    if (dial->keys != DIAL_KEYS_FREE) {
        draw_whole_bar(canvas, "Typing paused. Fn Tab to answer", COLOR_YELLOW, COLOR_BLACK);
    } else if (dial_card_takes_keys(dial)) {
        draw_whole_bar(canvas, "Enter: send      Fn Esc: back", COLOR_SHEET, COLOR_MUTED);
    } else {
        draw_card_bar(canvas, page);
    }
    draw_card_heading(canvas, page);
}

void compact_answer(canvas_t *canvas) {
    page_shown_t page = page_draw(canvas);
    compact_close(canvas, true);
    draw_card_heading(canvas, page);
}
