#include "phrase.h"
#include "screens.h"
#include "text.h"
#include "widgets.h"

#define NAME_W 372
#define BODY_Y 180

static void draw_inbox_pill(canvas_t *canvas) {
    uint32_t count = widget_inbox_count(canvas->dial);
    if (count == 0) {
        return;
    }
    phrase_t number = phrase_number("", count, "");
    rect_t pill = rect_centred(20, 54 + glyph_measure(span_of(number.text), FONT_SMALL), 34);
    draw_control(canvas, draw_box(canvas, pill, ROUND, COLOR_PRIMARY), (dial_control_t){DIAL_TAP_INBOX, 0},
                 span_of("Inbox"));
    draw_icon(canvas, ICON_BELL_SMALL, pill.x + 23, pill.y + 17, COLOR_WHITE);
    draw_text(canvas, span_of(number.text), FONT_SMALL, pill.x + 39, pill.y + 4, COLOR_WHITE);
}

// A name shrinks before it is cut, so that more sessions can be told apart.
static void draw_identity(canvas_t *canvas, const dial_session_t *session) {
    text_style_t harness = text_centred(FONT_SMALL, HEADING_W, COLOR_MUTED);
    text_draw_name(canvas, fact_origin(session).text, &harness, 92);
    bool large = glyph_measure(span_of(session->name), FONT_TITLE) <= NAME_W;
    text_style_t name = text_centred(large ? FONT_TITLE : FONT_STRONG, NAME_W, COLOR_TEXT);
    text_draw_name(canvas, session->name, &name, large ? 117 : 124);
}

// The line is centred for the time at which its verb appeared, so a tick moves nothing but the time.
static void draw_progress(canvas_t *canvas, const dial_session_t *session) {
    uint32_t elapsed = canvas->dial->now - session->turn_began;
    phrase_t words = fact_verb(canvas, session);
    span_t verb = span_of(words.text);
    phrase_t at_first = fact_elapsed(elapsed - elapsed % FACT_VERB_MS);
    phrase_t current = fact_elapsed(elapsed);
    int width = glyph_measure(verb, FONT_STRONG) + 8 + glyph_measure(span_of(at_first.text), FONT_STRONG);
    int x = draw_text(canvas, verb, FONT_STRONG, MIDDLE_X - width / 2, BODY_Y, COLOR_WORKING);
    draw_text(canvas, span_of(current.text), FONT_STRONG, x + 8, BODY_Y, COLOR_WORKING);
}

static void draw_detail(canvas_t *canvas, const char *text) {
    text_style_t style = text_centred(FONT_SMALL, 384, COLOR_MUTED);
    text_draw_cut(canvas, span_of(text), &style, BODY_Y + 42, 2);
}

static void draw_recap(canvas_t *canvas, span_t recap) {
    text_style_t style = text_centred(FONT_BODY, 352, COLOR_TEXT);
    int most_lines = 3;
    if (text_height(recap, &style, most_lines + 1) > text_height(recap, &style, most_lines)) {
        style.font = FONT_SMALL;
        most_lines = 4;
    }
    int height = text_height(recap, &style, most_lines);
    draw_box(canvas, rect_centred(BODY_Y, 384, height + 30), 28, COLOR_CARD)->edge = COLOR_CARD_EDGE;
    text_draw_cut(canvas, recap, &style, BODY_Y + 15, most_lines);
}

static void draw_status(canvas_t *canvas, const dial_session_t *session) {
    static const button_t review = {"Review", DIAL_TAP_REVIEW, COLOR_PRIMARY, COLOR_WHITE};
    static const button_t stop = {"Stop", DIAL_TAP_STOP, COLOR_DANGER, COLOR_RED};
    rect_t headline = rect_centred(BODY_Y, 0, scene_faces[FONT_STRONG].height);
    if (dial_is_asking(session)) {
        draw_centred(canvas, "Waiting for you", FONT_STRONG, headline, COLOR_YELLOW);
        draw_detail(canvas, session->request.preview);
        widget_button(canvas, &review, rect_centred(286, 140, 52), FONT_BODY, true);
    } else if (session->working) {
        draw_progress(canvas, session);
        draw_detail(canvas, session->activity);
        if (session->caps & DIAL_CAN_STOP) {
            widget_button(canvas, &stop, rect_centred(294, 104, 46), FONT_SMALL, true);
        }
    } else if (session->recap[0] != '\0') {
        draw_recap(canvas, span_of(session->recap));
    } else {
        headline.y += 20;
        draw_centred(canvas, "Idle", FONT_STRONG, headline, COLOR_DISABLED);
    }
}

void screen_tile(canvas_t *canvas) {
    static const button_t previous = {"Previous", DIAL_TAP_PREVIOUS, COLOR_BLACK, COLOR_MUTED};
    static const button_t next = {"Next", DIAL_TAP_NEXT, COLOR_BLACK, COLOR_MUTED};
    const dial_t *dial = canvas->dial;
    const dial_session_t *session = dial_focused(dial);
    if (session == NULL) {
        screen_no_sessions(canvas);
        return;
    }
    if (dial->count > 1) {
        widget_icon_button(canvas, &previous, (rect_t){80, 322, 80, 80}, ICON_PREVIOUS, true);
        widget_icon_button(canvas, &next, (rect_t){308, 322, 80, 80}, ICON_NEXT, true);
        widget_session_dots(canvas, MIDDLE_X, 70, 8, dial->focus);
    }
    if (session->caps & DIAL_CAN_PROMPT) {
        widget_voice_button(canvas, (rect_t){194, 353, 80, 80}, !dial_is_asking(session));
    }
    draw_inbox_pill(canvas);
    draw_identity(canvas, session);
    draw_status(canvas, session);
}
