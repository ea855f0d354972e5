// The compact screens that speak to a session: stopping it, a recording and a typed prompt.
#include "compact.h"
#include "status.h"

#define DRAFT_LINES 5
#define DRAFT_NEARLY_FULL 50

// No comes first, so that pressing Stop twice cancels nothing.
void compact_confirm(canvas_t *canvas) {
    static const button_t no = {"No", DIAL_TAP_CLOSE, COLOR_NO, COLOR_TEXT};
    static const button_t yes = {"Yes", DIAL_TAP_YES, COLOR_YES, COLOR_WHITE};
    compact_line(canvas, "Cancel task?", FONT_NAME, 24, COLOR_TEXT);
    compact_line(canvas, dial_focused(canvas->dial)->name, FONT_TEXT, 52, COLOR_MUTED);
    compact_button(canvas, &no, (rect_t){30, 86, 84, 26}, true);
    compact_button(canvas, &yes, (rect_t){126, 86, 84, 26}, true);
}

static void draw_addressee(canvas_t *canvas, const char *words, const char *name, int right) {
    int x = draw_text(canvas, span_of(words), FONT_LABEL, COMPACT_MARGIN, COMPACT_HEADING_Y, COLOR_MUTED) + 4;
    text_style_t style = {FONT_LABEL, TEXT_PLAIN, COLOR_TEXT, x, right - x, false};
    text_draw_name(canvas, name, &style, COMPACT_HEADING_Y);
}

void compact_voice(canvas_t *canvas) {
    static const button_t bar[] = {
        {"Send", DIAL_TAP_VOICE, COLOR_VOICE, COLOR_WORKING},
        {"Cancel", DIAL_TAP_CLOSE, COLOR_CARD, COLOR_TEXT},
    };
    const dial_voice_t *voice = &canvas->dial->voice;
    bool routed = voice->target == DIAL_NONE;
    const char *name = routed ? "" : dial_voice_target(canvas->dial)->name;
    if (voice->phase == DIAL_VOICE_RECORDING) {
        draw_addressee(canvas, routed ? "Listening" : "Speaking to", name, COMPACT_RIGHT);
        widget_voice_bars(canvas, COMPACT_MIDDLE, 64, 66);
        compact_bar(canvas, bar, sizeof bar / sizeof bar[0]);
        return;
    }
    span_t transcript = span_of(voice->transcript);
    text_style_t style = compact_centred(FONT_TEXT, COLOR_TEXT);
    draw_addressee(canvas,
                   voice->heard ? "Sending to"
                   : routed     ? "Transcribing"
                                : "Transcribing for",
                   name, COMPACT_RIGHT);
    text_draw_cut(canvas, transcript, &style, 61 - text_height(transcript, &style, 5) / 2, 5);
    phrase_t next = status_next(canvas->dial);
    bool may_send = voice->preview && widget_countdown(canvas, (rect_t){COMPACT_MIDDLE - 50, 106, 100, 3});
    const button_t choices[] = {
        {"Discard", DIAL_TAP_CLOSE, COLOR_DANGER, COLOR_RED},
        {may_send ? "Send" : NULL, DIAL_TAP_YES, COLOR_VOICE, COLOR_WORKING},
        {!voice->heard && next.text[0] != '\0' ? next.text : NULL, DIAL_TAP_NEXT_REQUEST, COLOR_YELLOW, COLOR_BLACK},
    };
    // Nothing is highlighted at first, so that pressing Send twice discards nothing.
    canvas->first_leads = false;
    compact_bar(canvas, choices, sizeof choices / sizeof choices[0]);
    if (!voice->heard) {
        widget_sparkles(canvas, COMPACT_MIDDLE, 62, ICON_MINI_SPARKLE, ICON_MINI_SPARKLE_LARGE);
    }
}

// A long draft shows its last lines, since that is where the typing is.
static void draw_draft_text(canvas_t *canvas, span_t text, int y) {
    static const text_style_t style = {FONT_TEXT, TEXT_PLAIN, COLOR_TEXT, COMPACT_MARGIN + 6, COMPACT_W - 10, false};
    int height = scene_faces[style.font].height;
    int hidden = text_height(text, &style, LIMIT_TYPED_BYTES) / height - DRAFT_LINES;
    int x = style.x;
    while (text.size > 0) {
        text_line_t line = text_break(&text, &style);
        if (hidden-- <= 0) {
            x = draw_text(canvas, line.text, style.font, style.x, y, style.color);
            y += line.last ? 0 : height;
        }
    }
    draw_box(canvas, (rect_t){x, y, 2, height}, 0, COLOR_ACCENT);
}

void compact_draft(canvas_t *canvas) {
    const dial_draft_t *draft = &canvas->dial->draft;
    const dial_session_t *target = dial_draft_target(canvas->dial);
    uint32_t room = (uint32_t)(LIMIT_TYPED_BYTES - draft->size);
    phrase_t left = room < DRAFT_NEARLY_FULL ? phrase_number("  ", room, " left") : (phrase_t){""};
    int right = compact_note(canvas, left.text, COMPACT_RIGHT, COMPACT_HEADING_Y, COLOR_YELLOW);
    draw_addressee(canvas, "To", target != NULL ? target->name : "a session that has ended", right);
    draw_box(canvas, (rect_t){4, 20, DIAL_COMPACT_WIDTH - 8, 92}, 8, COLOR_SHEET)->edge = COLOR_CARD_EDGE;
    draw_draft_text(canvas, (span_t){draft->text, draft->size}, 26);
    bool recalls = draft->size == 0 && draft->sent > 0;
    draw_text(canvas, span_of("Esc: close"), FONT_LABEL, COMPACT_MARGIN, COMPACT_BAR_Y + 2, COLOR_MUTED);
    compact_note(canvas, recalls ? "Fn ↑: the last one" : "Enter: send", COMPACT_RIGHT, COMPACT_BAR_Y + 2,
                 draft->size > 0 ? COLOR_ACCENT : COLOR_MUTED);
}
