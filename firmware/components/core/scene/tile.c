#include "screens.h"
#include "status.h"
#include "widgets.h"

#define NAME_W 372
#define BODY_Y 186
#define BODY_H 110
#define TOP_Y 26
#define TOP_H 34
#define TOP_GAP 6
#define TOP_BUTTON_W 54
#define INBOX_W 76
#define FULL_PERCENT 85

static void draw_inbox_pill(canvas_t *canvas, rect_t pill) {
    uint32_t count = widget_inbox_count(canvas->dial);
    phrase_t number = count > 0 ? phrase_number(" ", count, "") : phrase_of("");
    int x = pill.x + (pill.w - 20 - glyph_measure(span_of(number.text), FONT_SMALL)) / 2;
    draw_control(canvas, draw_box(canvas, pill, ROUND, count > 0 ? COLOR_PRIMARY : COLOR_TRACK),
                 (dial_control_t){DIAL_TAP_INBOX, 0}, span_of("Inbox"));
    draw_icon(canvas, ICON_BELL_SMALL, x + 10, pill.y + pill.h / 2, count > 0 ? COLOR_WHITE : COLOR_MUTED);
    draw_text(canvas, span_of(number.text), FONT_SMALL, x + 20, pill.y + 4, COLOR_WHITE);
}

// A session that waits at its terminal has a larger button for going there.
static void draw_top_row(canvas_t *canvas, const dial_session_t *session) {
    static const button_t overview = {"Overview", DIAL_TAP_OVERVIEW, COLOR_TRACK, COLOR_MUTED};
    static const button_t terminal = {"Go to terminal", DIAL_TAP_SHOW_TERMINAL, COLOR_TRACK, COLOR_MUTED};
    bool has_terminal = session->details.has_terminal && !session->request.at_terminal;
    int x = MIDDLE_X - (INBOX_W + (TOP_BUTTON_W + TOP_GAP) * (1 + has_terminal)) / 2;
    widget_icon_button(canvas, &overview, (rect_t){x, TOP_Y, TOP_BUTTON_W, TOP_H}, ICON_OVERVIEW, true);
    x += TOP_BUTTON_W + TOP_GAP;
    draw_inbox_pill(canvas, (rect_t){x, TOP_Y, INBOX_W, TOP_H});
    if (has_terminal) {
        widget_icon_button(canvas, &terminal, (rect_t){x + INBOX_W + TOP_GAP, TOP_Y, TOP_BUTTON_W, TOP_H},
                           ICON_MINI_TERMINAL, true);
    }
}

// A name shrinks before it is cut, so that more sessions can be told apart.
static void draw_identity(canvas_t *canvas, const dial_session_t *session) {
    text_style_t small = text_centred(FONT_SMALL, 330, COLOR_MUTED);
    text_draw_name(canvas, fact_origin(session).text, &small, 82);
    bool large = glyph_measure(span_of(session->name), FONT_TITLE) <= NAME_W;
    text_style_t name = text_centred(large ? FONT_TITLE : FONT_STRONG, NAME_W, COLOR_TEXT);
    text_draw_name(canvas, session->name, &name, large ? 106 : 113);
    small = text_centred(FONT_SMALL, 410, COLOR_MUTED);
    status_line(canvas, session, &small, 154);
}

// The line is centred for the time at which its verb appeared, so a tick moves nothing but the time.
static void draw_progress(canvas_t *canvas, const dial_session_t *session, int y) {
    uint32_t elapsed = canvas->dial->now - session->turn_began;
    phrase_t words = fact_verb(canvas, session);
    span_t verb = span_of(words.text);
    phrase_t at_first = fact_elapsed(elapsed - elapsed % FACT_VERB_MS);
    phrase_t current = fact_elapsed(elapsed);
    int width = glyph_measure(verb, FONT_STRONG) + 8 + glyph_measure(span_of(at_first.text), FONT_STRONG);
    int x = draw_text(canvas, verb, FONT_STRONG, MIDDLE_X - width / 2, y, COLOR_WORKING);
    draw_text(canvas, span_of(current.text), FONT_STRONG, x + 8, y, COLOR_WORKING);
}

static void draw_recap(canvas_t *canvas, const dial_session_t *session) {
    span_t recap = span_of(session->recap);
    text_style_t style = text_centred(FONT_BODY, 380, COLOR_TEXT);
    int most_lines = 3;
    if (text_height(recap, &style, most_lines + 1) > text_height(recap, &style, most_lines)) {
        style.font = FONT_SMALL;
        most_lines = 4;
    }
    scene_node_t *box = draw_box(canvas, rect_centred(BODY_Y - 2, 408, BODY_H + 4), 26, COLOR_CARD);
    box->edge = dial_is_urgent(session) ? fact_headline(session).color : COLOR_CARD_EDGE;
    draw_control(canvas, box, (dial_control_t){DIAL_TAP_READ, 0}, span_of("Read"));
    status_text(canvas, session, recap, &style, BODY_Y + (BODY_H - text_height(recap, &style, most_lines)) / 2,
                most_lines);
}

static void draw_body(canvas_t *canvas, const dial_session_t *session) {
    label_t headline = fact_headline(session);
    text_style_t detail = text_centred(FONT_SMALL, 384, COLOR_MUTED);
    rect_t line = rect_centred(BODY_Y + 6, 0, scene_faces[FONT_STRONG].height);
    if (dial_is_waiting(session)) {
        draw_centred(canvas, headline.words.text, FONT_STRONG, line, headline.color);
        text_draw_cut(canvas, span_of(session->request.preview), &detail, line.y + 42, 2);
    } else if (session->working) {
        draw_progress(canvas, session, line.y);
        text_draw_cut(canvas, span_of(session->activity), &detail, line.y + 42, 2);
    } else if (session->recap[0] != '\0') {
        draw_recap(canvas, session);
    } else {
        bool known = session->outcome != DIAL_OUTCOME_NONE;
        line.y += 20;
        draw_centred(canvas, known ? headline.words.text : "Idle", FONT_STRONG, line,
                     known ? headline.color : COLOR_DISABLED);
    }
}

void screen_tile(canvas_t *canvas) {
    static const button_t previous = {"Previous", DIAL_TAP_PREVIOUS, COLOR_BLACK, COLOR_MUTED};
    static const button_t next = {"Next", DIAL_TAP_NEXT, COLOR_BLACK, COLOR_MUTED};
    const dial_t *dial = canvas->dial;
    const dial_session_t *session = dial_focused(dial);
    if (session == NULL) {
        screen_overview(canvas);
        return;
    }
    optional_t context = session->details.context_percent;
    if (context.known) {
        draw_rim(canvas, context.value, context.value >= FULL_PERCENT ? COLOR_ORANGE : COLOR_ACCENT);
    }
    if (dial->count > 1) {
        widget_icon_button(canvas, &previous, (rect_t){112, 354, 72, 66}, ICON_PREVIOUS, true);
        widget_icon_button(canvas, &next, (rect_t){284, 354, 72, 66}, ICON_NEXT, true);
        widget_session_dots(canvas, MIDDLE_X, 70, 8, dial->focus);
    }
    if (session->caps & DIAL_CAN_PROMPT) {
        widget_voice_button(canvas, (rect_t){194, 362, 80, 80}, !dial_is_waiting(session));
    }
    draw_top_row(canvas, session);
    draw_identity(canvas, session);
    draw_body(canvas, session);
    status_buttons(canvas, session, rect_centred(304, 384, 48));
}
