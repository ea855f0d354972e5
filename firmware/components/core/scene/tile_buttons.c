// The row of buttons on a tile, in both layouts.
#include "compact.h"
#include "status.h"

#define FIXED_BUTTONS 8
#define ALL_BUTTONS (FIXED_BUTTONS + 2 + LIMIT_REPLIES + 1)
#define WAITING_PERCENT 55

typedef struct {
    phrase_t label; // empty if the tile does not have it
    dial_control_t control;
    uint32_t fill, ink;
} tile_button_t;

typedef struct {
    int first, end; // indexes of buttons
    int count, width;
    bool has_others;
} page_t;

static bool is_round(const canvas_t *canvas) {
    return canvas->dial->device.form == DIAL_FORM_ROUND;
}

static scene_font_t button_font(const canvas_t *canvas) {
    return is_round(canvas) ? FONT_SMALL : FONT_LABEL;
}

static tile_button_t offer_if(bool offered, const char *label, dial_tap_t tap, uint32_t fill, uint32_t ink) {
    return (tile_button_t){phrase_of(offered ? label : ""), {tap, 0}, fill, ink};
}

// The round tile has its own places for the next session, voice, the Overview and the terminal. A keyboard goes to the
// next session with its arrows.
static tile_button_t tile_button(const canvas_t *canvas, const dial_session_t *session, int index) {
    const dial_t *dial = canvas->dial;
    bool compact = !is_round(canvas);
    bool keyboard = compact_has_keyboard(canvas);
    bool prompts = !dial_is_waiting(session) && (session->caps & DIAL_CAN_PROMPT) != 0;
    bool at_terminal = session->request.at_terminal;
    switch (index) {
    case 0:
        return offer_if(dial_is_asking(session), "Review", DIAL_TAP_REVIEW, COLOR_PRIMARY, COLOR_WHITE);
    case 1:
        return offer_if(true, status_next(dial).text, DIAL_TAP_NEXT_REQUEST, COLOR_YELLOW, COLOR_BLACK);
    case 2:
        return offer_if(keyboard && prompts, "Type", DIAL_TAP_TYPE, COLOR_CARD, COLOR_TEXT);
    case 3:
        return offer_if(compact && !keyboard && dial->count > 1, dial_other_requests(dial) > 0 ? "→" : "Next",
                        DIAL_TAP_NEXT, COLOR_CARD, COLOR_TEXT);
    case 4:
        return offer_if(at_terminal && session->details.has_terminal, "Go to terminal", DIAL_TAP_SHOW_TERMINAL,
                        COLOR_PRIMARY, COLOR_WHITE);
    case 5:
        return offer_if(compact && prompts, "Voice", DIAL_TAP_VOICE, COLOR_VOICE, COLOR_WORKING);
    case 6:
        return offer_if(session->working && !dial_is_asking(session) && (session->caps & DIAL_CAN_STOP) != 0, "Stop",
                        DIAL_TAP_STOP, COLOR_DANGER, COLOR_RED);
    case 7:
        return offer_if(compact, "Overview", DIAL_TAP_OVERVIEW, COLOR_CARD, COLOR_TEXT);
    case ALL_BUTTONS - 1:
        return offer_if(compact && !at_terminal && session->details.has_terminal, "Go to terminal",
                        DIAL_TAP_SHOW_TERMINAL, COLOR_CARD, COLOR_TEXT);
    default: {
        tile_button_t reply = {{""}, {DIAL_TAP_REPLY, (uint8_t)(index - FIXED_BUTTONS)}, COLOR_OPTION, COLOR_TEXT};
        if (dial_takes_replies(session)) {
            utf8_copy(reply.label.text, sizeof reply.label.text, dial_reply(dial, reply.control.argument));
        }
        return reply;
    }
    }
}

// Returns a button's least width with the gap after it, or zero if it has no label.
static int pitch_of(const canvas_t *canvas, const char *label, int most) {
    int pitch = glyph_measure(span_of(label), button_font(canvas)) + (is_round(canvas) ? 30 : 12);
    return label[0] == '\0' ? 0 : pitch < most ? pitch : most;
}

static page_t fill_page(const canvas_t *canvas, const dial_session_t *session, int first, int width) {
    page_t page = {.first = first, .end = first};
    for (; page.end < ALL_BUTTONS; page.end++) {
        int pitch = pitch_of(canvas, tile_button(canvas, session, page.end).label.text, width);
        if (page.width + pitch > width) {
            break;
        }
        page.width += pitch;
        page.count += pitch > 0;
    }
    return page;
}

static page_t current_page(const canvas_t *canvas, const dial_session_t *session, int width) {
    page_t page = fill_page(canvas, session, 0, width);
    if (page.end == ALL_BUTTONS) {
        return page;
    }
    width -= pitch_of(canvas, "…", width);
    page.end = 0;
    for (int turn = 0; turn <= canvas->dial->button_page; turn++) {
        page = fill_page(canvas, session, page.end % ALL_BUTTONS, width);
    }
    page.has_others = true;
    return page;
}

// A reply starts a turn, so it works only once the buttons have been still for a moment, and not while
// the tile confirms an answer.
static bool is_ready(canvas_t *canvas, dial_tap_t tap) {
    uint32_t still = canvas->dial->now - canvas->dial->buttons_since;
    if (tap == DIAL_TAP_REPLY && still < LIMIT_GUARD_MS) {
        draw_again(canvas, LIMIT_GUARD_MS - still);
        return false;
    }
    return tap != DIAL_TAP_REPLY || !canvas->dial->notice.shown;
}

static void draw_tile_button(canvas_t *canvas, const tile_button_t *button, const char *name, rect_t rect) {
    scene_font_t font = button_font(canvas);
    text_style_t style = {font, TEXT_PLAIN, button->ink, rect.x, rect.w, true};
    if (!is_ready(canvas, button->control.tap)) {
        draw_box(canvas, rect, ROUND, color_blend(button->fill, COLOR_BLACK, WAITING_PERCENT));
        style.color = COLOR_DISABLED;
    } else if (is_round(canvas)) {
        draw_control(canvas, draw_box(canvas, rect, ROUND, button->fill), button->control, span_of(name));
    } else {
        compact_control(canvas, rect, ROUND, button->fill, button->control, span_of(name));
    }
    text_draw_name(canvas, button->label.text, &style, rect.y + (rect.h - scene_faces[font].height) / 2);
}

// The buttons share the spare room, up to a point, and the row is centred. Others keeps its place on every page.
void status_buttons(canvas_t *canvas, const dial_session_t *session, rect_t row) {
    const int gap = is_round(canvas) ? 8 : 4;
    const int most_padding = 36;
    int width = row.w + gap;
    page_t page = current_page(canvas, session, width);
    int others = page.has_others ? pitch_of(canvas, "…", width) : 0;
    int padding = page.count > 0 ? (width - others - page.width) / page.count : 0;
    padding = padding < most_padding ? padding : most_padding;
    rect_t rect = {row.x + (width - others - page.width - padding * page.count) / 2, row.y, 0, row.h};
    for (int i = page.first; i < page.end; i++) {
        tile_button_t button = tile_button(canvas, session, i);
        int pitch = pitch_of(canvas, button.label.text, width - others);
        if (pitch > 0) {
            rect.w = pitch + padding - gap;
            draw_tile_button(canvas, &button, button.control.tap == DIAL_TAP_NEXT ? "Next" : button.label.text, rect);
            rect.x += rect.w + gap;
        }
    }
    if (page.has_others) {
        tile_button_t button = offer_if(true, "…", DIAL_TAP_OTHERS, COLOR_CARD, COLOR_TEXT);
        draw_tile_button(canvas, &button, "Others", (rect_t){row.x + width - others, row.y, others - gap, row.h});
    }
}
