// What surrounds every request: who asks, and the controls. Allow has one place on every page of every card, and
// no other button has any of it, so a tap too many on More or Always can never land there.
#include "phrase.h"
#include "screens.h"
#include "text.h"
#include "widgets.h"

static const rect_t deny_place = {59, 324, 130, 56};
static const rect_t more_place = {195, 324, 78, 56};
static const rect_t allow_place = {279, 324, 130, 56};
static const rect_t terminal_alone_place = {164, 390, 140, 42};
static const rect_t terminal_place = {120, 390, 130, 42};
static const rect_t extra_place = {256, 390, 92, 42};

static void draw_offer(canvas_t *canvas, button_t button, rect_t place, scene_font_t font) {
    if (dial_card_offers(canvas->dial, button.tap)) {
        widget_button(canvas, &button, place, font, canvas->dial->card.armed);
    }
}

static void draw_decisions(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    const char *allow = dial->card.confirming ? "Yes" : "Allow";
    if (dial->card.confirming) {
        draw_offer(canvas, (button_t){"No", DIAL_TAP_CLOSE, COLOR_NO, COLOR_TEXT}, deny_place, FONT_STRONG);
    }
    draw_offer(canvas, (button_t){"Deny", DIAL_TAP_DENY, COLOR_DANGER, COLOR_RED}, deny_place, FONT_STRONG);
    draw_offer(canvas, (button_t){"More", DIAL_TAP_MORE, COLOR_OPTION, COLOR_TEXT}, more_place, FONT_SMALL);
    draw_offer(canvas, (button_t){allow, DIAL_TAP_ALLOW, COLOR_PRIMARY, COLOR_WHITE}, allow_place, FONT_STRONG);
    if (dial_card_offers(dial, DIAL_TAP_MORE) && !dial_card_offers(dial, DIAL_TAP_ALLOW)) {
        draw_centred(canvas, "Read on", FONT_SMALL, allow_place, COLOR_DISABLED);
    }
}

static void draw_bottom_row(canvas_t *canvas) {
    static const button_t terminal = {"At terminal", DIAL_TAP_TERMINAL, COLOR_TRACK, COLOR_TEXT};
    static const button_t always = {"Always", DIAL_TAP_ALWAYS, COLOR_TRACK, COLOR_ACCENT};
    static const button_t done = {"Done", DIAL_TAP_DONE, COLOR_PRIMARY, COLOR_WHITE};
    const dial_t *dial = canvas->dial;
    card_question_t question;
    bool multi = card_question(dial_card_text(dial), dial->card.question, &question) && question.multi;
    bool shared = multi || dial_card_offers(dial, DIAL_TAP_ALWAYS);
    draw_offer(canvas, terminal, shared ? terminal_place : terminal_alone_place, FONT_SMALL);
    draw_offer(canvas, always, extra_place, FONT_SMALL);
    if (multi) {
        widget_button(canvas, &done, extra_place, FONT_SMALL,
                      dial->card.armed && dial_card_offers(dial, DIAL_TAP_DONE));
    }
}

static int draw_heading_note(canvas_t *canvas, const phrase_t *note, int x, uint32_t color) {
    return draw_text(canvas, span_of(note->text), FONT_SMALL, x, HEADING_Y, color);
}

static void draw_asker(canvas_t *canvas, const dial_session_t *session, position_t position) {
    phrase_t place = fact_position("  ", position);
    phrase_t queue = {""};
    if (session->request.more > 0) {
        queue = phrase_number("  +", session->request.more, "");
    }
    int notes = glyph_measure(span_of(place.text), FONT_SMALL) + glyph_measure(span_of(queue.text), FONT_SMALL);
    int name = glyph_measure(span_of(session->name), FONT_SMALL);
    text_style_t style = text_centred(FONT_SMALL, name < HEADING_W - notes ? name : HEADING_W - notes, COLOR_MUTED);
    style.x -= notes / 2;
    text_draw_name(canvas, session->name, &style, HEADING_Y);
    int x = draw_heading_note(canvas, &place, style.x + style.w, COLOR_TEXT);
    draw_heading_note(canvas, &queue, x, COLOR_YELLOW);
}

// The panel narrows towards the top, so a toast that needs two lines has a shorter first one.
static void draw_heading_toast(canvas_t *canvas, span_t toast) {
    text_style_t style = text_centred(FONT_SMALL, HEADING_W, COLOR_YELLOW);
    if (glyph_measure(toast, style.font) > style.w) {
        text_style_t first = text_centred(style.font, 180, style.color);
        text_draw_cut(canvas, text_break(&toast, &first).text, &first, HEADING_Y - scene_faces[style.font].height, 1);
    } else {
        widget_close(canvas, canvas->dial->card.armed);
    }
    text_draw_cut(canvas, toast, &style, HEADING_Y, 1);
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

static position_t draw_request(canvas_t *canvas, card_kind_t kind) {
    if (!canvas->dial->card.ready) {
        draw_centred(canvas, "Loading…", FONT_BODY, rect_centred(184, 0, 32), COLOR_MUTED);
    } else if (kind == CARD_APPROVE) {
        return screen_approval(canvas);
    } else if (kind == CARD_ASK) {
        return screen_question(canvas);
    } else if (kind == CARD_OVERSIZE) {
        draw_notice(canvas, "Read this one at the terminal");
        draw_centred(canvas, "Too long", FONT_SMALL, allow_place, COLOR_DISABLED);
    } else {
        draw_notice(canvas, "Answer this one at the terminal");
    }
    return (position_t){0, 1};
}

void screen_card(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    const dial_session_t *session = dial_focused(dial);
    position_t position = draw_request(canvas, (card_kind_t)session->request.kind);
    if (dial->toast[0] != '\0') {
        draw_heading_toast(canvas, span_of(dial->toast));
    } else {
        widget_close(canvas, dial->card.armed);
        draw_asker(canvas, session, position);
    }
    draw_decisions(canvas);
    draw_bottom_row(canvas);
}
