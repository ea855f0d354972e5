// What surrounds a page on the round panel: whose it is, and the controls. Allow has one place on every page of every
// card, and no other button has any of it, so a tap too many on More or Always can never land there.
#include "page.h"
#include "screens.h"
#include "widgets.h"

#define TOAST_Y 389

static const rect_t back_place = {152, 21, 46, 27};
static const rect_t deny_place = {62, 336, 100, 50};
static const rect_t reply_place = {166, 336, 52, 50};
static const rect_t more_place = {222, 336, 68, 50};
static const rect_t allow_place = {294, 336, 112, 50};
static const rect_t alone_place = {164, 392, 140, 40};
static const rect_t terminal_place = {120, 392, 124, 40};
static const rect_t extra_place = {250, 392, 98, 40};

static void draw_offer(canvas_t *canvas, button_t button, rect_t place, scene_font_t font) {
    if (dial_card_offers(canvas->dial, button.tap)) {
        widget_button(canvas, &button, place, font, dial_card_heeds(canvas->dial, button.tap));
    }
}

static void draw_icon_offer(canvas_t *canvas, button_t button, rect_t place, scene_icon_t icon) {
    if (dial_card_offers(canvas->dial, button.tap)) {
        widget_icon_button(canvas, &button, place, icon, dial_card_heeds(canvas->dial, button.tap));
    }
}

static void draw_decisions(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    bool first_stage = dial->card.stage == DIAL_STAGE_REQUEST;
    if (!first_stage) {
        const char *no = dial->card.stage == DIAL_STAGE_ALWAYS ? "No" : "Back";
        draw_offer(canvas, (button_t){no, DIAL_TAP_CLOSE, COLOR_NO, COLOR_TEXT}, deny_place, FONT_STRONG);
    }
    draw_offer(canvas, (button_t){"Deny", DIAL_TAP_DENY, COLOR_DANGER, COLOR_RED}, deny_place, FONT_STRONG);
    draw_icon_offer(canvas, (button_t){"Reply", DIAL_TAP_REPLY, COLOR_DANGER, COLOR_RED}, reply_place, ICON_REPLY);
    draw_offer(canvas, (button_t){"More", DIAL_TAP_MORE, COLOR_OPTION, COLOR_TEXT}, more_place, FONT_SMALL);
    draw_offer(canvas, (button_t){first_stage ? "Allow" : "Yes", DIAL_TAP_ALLOW, COLOR_PRIMARY, COLOR_WHITE},
               allow_place, FONT_STRONG);
    draw_offer(canvas, (button_t){"Send", DIAL_TAP_YES, COLOR_PRIMARY, COLOR_WHITE}, allow_place, FONT_STRONG);
    const char *why_not = fact_why_not_allowed(dial);
    if (why_not != NULL) {
        draw_centred(canvas, why_not, FONT_SMALL, allow_place, COLOR_DISABLED);
    }
}

// Under a question, More says what it leads to, and Done takes its place on the last page.
static void draw_question_button(canvas_t *canvas, page_shown_t page, bool multi) {
    static const button_t done = {"Done", DIAL_TAP_DONE, COLOR_PRIMARY, COLOR_WHITE};
    const dial_t *dial = canvas->dial;
    if (dial_card_offers(dial, DIAL_TAP_MORE)) {
        bool heeded = dial_card_heeds(dial, DIAL_TAP_MORE);
        scene_node_t *box = draw_box(canvas, extra_place, ROUND, heeded ? COLOR_PRIMARY : COLOR_TRACK);
        if (heeded) {
            draw_control(canvas, box, (dial_control_t){DIAL_TAP_MORE, 0}, span_of("More"));
        }
        draw_centred(canvas, page.options_follow ? "Options" : "More", FONT_SMALL, extra_place, COLOR_WHITE);
    } else if (multi) {
        widget_button(canvas, &done, extra_place, FONT_SMALL, dial_card_heeds(dial, DIAL_TAP_DONE));
    }
}

static void draw_bottom_row(canvas_t *canvas, page_shown_t page) {
    static const button_t terminal = {"At terminal", DIAL_TAP_TERMINAL, COLOR_TRACK, COLOR_TEXT};
    static const button_t always = {"Always", DIAL_TAP_ALWAYS, COLOR_TRACK, COLOR_ACCENT};
    const dial_t *dial = canvas->dial;
    card_question_t question;
    if (dial->card.stage == DIAL_STAGE_REPLIES) {
        draw_offer(canvas, (button_t){"Back", DIAL_TAP_CLOSE, COLOR_NO, COLOR_TEXT}, alone_place, FONT_SMALL);
    } else if (dial_card_question(dial, &question)) {
        draw_offer(canvas, terminal, question.multi || page.position.count > 1 ? terminal_place : alone_place,
                   FONT_SMALL);
        draw_question_button(canvas, page, question.multi);
    } else {
        draw_offer(canvas, terminal, dial_card_offers(dial, DIAL_TAP_ALWAYS) ? terminal_place : alone_place,
                   FONT_SMALL);
        draw_offer(canvas, always, extra_place, FONT_SMALL);
    }
}

// A toast stands in for the bottom row, so it hides no text. The panel narrows there, so its second line is shorter.
static void draw_card_toast(canvas_t *canvas, span_t toast) {
    text_style_t style = text_centred(FONT_PROSE, 276, COLOR_YELLOW);
    int y = text_draw_cut(canvas, text_break(&toast, &style).text, &style, TOAST_Y, 1);
    style = text_centred(FONT_PROSE, 214, COLOR_YELLOW);
    text_draw_cut(canvas, toast, &style, y, 1);
}

static void draw_card_name(canvas_t *canvas, page_shown_t page) {
    const dial_t *dial = canvas->dial;
    const char *name = dial_focused(dial)->name;
    phrase_t notes[] = {fact_card_part(dial), fact_position("  ", page.position), fact_card_queue(dial)};
    const uint32_t colors[] = {COLOR_MUTED, COLOR_TEXT, COLOR_YELLOW};
    int notes_w = 0;
    for (size_t i = 0; i < sizeof notes / sizeof notes[0]; i++) {
        notes_w += glyph_measure(span_of(notes[i].text), FONT_SMALL);
    }
    int name_w = glyph_measure(span_of(name), FONT_SMALL);
    text_style_t style =
        text_centred(FONT_SMALL, name_w < HEADING_W - notes_w ? name_w : HEADING_W - notes_w, COLOR_MUTED);
    style.x -= notes_w / 2;
    text_draw_name(canvas, name, &style, HEADING_Y);
    int x = style.x + style.w;
    for (size_t i = 0; i < sizeof notes / sizeof notes[0]; i++) {
        x = draw_text(canvas, span_of(notes[i].text), FONT_SMALL, x, HEADING_Y, colors[i]);
    }
}

// Nothing can be agreed to on such a card, so its title may be cut.
static void draw_notice(canvas_t *canvas, const char *advice) {
    span_t title = span_of("");
    card_find(dial_card_text(canvas->dial), CARD_TITLE, &title);
    text_style_t style = text_centred(FONT_STRONG, 360, COLOR_TEXT);
    int y = 222 - text_height(title, &style, 3) / 2;
    draw_icon(canvas, ICON_TERMINAL, MIDDLE_X, y - 44, COLOR_YELLOW);
    y = text_draw_cut(canvas, title, &style, y, 3);
    draw_centred(canvas, advice, FONT_SMALL, rect_centred(y + 8, 0, 26), COLOR_MUTED);
}

void screen_card(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    page_shown_t page = {{0, 1}, false};
    if (!dial->card.ready) {
        draw_centred(canvas, "Loading…", FONT_BODY, rect_centred(184, 0, 32), COLOR_MUTED);
    } else if (fact_card_advice(dial) != NULL) {
        draw_notice(canvas, fact_card_advice(dial));
    } else {
        page = page_draw(canvas);
    }
    widget_close(canvas, dial->card.armed);
    draw_icon_offer(canvas, (button_t){"Previous question", DIAL_TAP_PREVIOUS, COLOR_TRACK, COLOR_TEXT}, back_place,
                    ICON_BACK);
    draw_card_name(canvas, page);
    card_question_t question;
    if (dial->card.stage != DIAL_STAGE_REPLIES && !dial_card_question(dial, &question)) {
        draw_decisions(canvas);
    }
    if (dial->toast[0] != '\0') {
        draw_card_toast(canvas, span_of(dial->toast));
    } else {
        draw_bottom_row(canvas, page);
    }
}

void screen_answer(canvas_t *canvas) {
    page_shown_t page = page_draw(canvas);
    widget_close(canvas, true);
    draw_card_name(canvas, page);
    if (canvas->dial->toast[0] != '\0') {
        draw_card_toast(canvas, span_of(canvas->dial->toast));
    } else {
        draw_offer(canvas, (button_t){"More", DIAL_TAP_MORE, COLOR_OPTION, COLOR_TEXT}, alone_place, FONT_SMALL);
    }
}
