#include "status.h"

#include <string.h>

#define ELLIPSIS "…"

static label_t tally_label(const dial_tally_t *tally, dial_state_t state) {
    static const char *const words[] = {
        [DIAL_STATE_WAITING] = " waiting for you",  [DIAL_STATE_FAILED] = " failed",
        [DIAL_STATE_QUESTION] = " with a question", [DIAL_STATE_FINISHED] = " finished",
        [DIAL_STATE_WORKING] = " working",
    };
    return tally->in[state] > 0 ? (label_t){phrase_number("", tally->in[state], words[state]), fact_color(state)}
                                : (label_t){0};
}

static int width_of(const label_t *label, scene_font_t font) {
    return glyph_measure(span_of(label->words.text), font);
}

// Draws two labels side by side, of which the first is cut if need be. Returns where the next line starts.
static int draw_pair(canvas_t *canvas, const label_t *first, const label_t *second, const text_style_t *style, int y) {
    int height = scene_faces[style->font].height;
    int rest = width_of(second, style->font);
    text_style_t part = {style->font, TEXT_PLAIN, first->color, style->x, width_of(first, style->font), false};
    int gap = part.w > 0 && rest > 0 ? height / 2 : 0;
    part.w = part.w < style->w - gap - rest ? part.w : style->w - gap - rest;
    part.x += style->centred ? (style->w - part.w - gap - rest) / 2 : 0;
    text_draw_name(canvas, first->words.text, &part, y);
    text_style_t after = {style->font, TEXT_PLAIN, second->color, part.x + part.w + gap, rest, false};
    text_draw_name(canvas, second->words.text, &after, y);
    return part.w + rest > 0 ? y + height : y;
}

int status_tally(canvas_t *canvas, const text_style_t *style, int y) {
    dial_tally_t tally = dial_tally(canvas->dial);
    label_t first = tally_label(&tally, DIAL_STATE_WAITING);
    label_t second = {0};
    if (tally.requests > tally.in[DIAL_STATE_WAITING]) {
        second = (label_t){phrase_number("", tally.requests, " requests"), COLOR_MUTED};
    }
    int end = draw_pair(canvas, &first, &second, style, y);
    for (int state = DIAL_STATE_FAILED; state < DIAL_STATE_IDLE; state += 2) {
        first = tally_label(&tally, (dial_state_t)state);
        second = tally_label(&tally, (dial_state_t)(state + 1));
        end = draw_pair(canvas, &first, &second, style, end);
    }
    return end > y ? end : draw_pair(canvas, &(label_t){{"All idle"}, COLOR_MUTED}, &second, style, y);
}

void status_line(canvas_t *canvas, const dial_session_t *session, const text_style_t *style, int y) {
    label_t lead = fact_notice(canvas->dial);
    // With no recap the outcome is the tile's headline, and so is waiting.
    if (!canvas->dial->notice.shown && !dial_is_waiting(session) && session->recap[0] != '\0') {
        lead = fact_headline(session);
    }
    int room = style->w - width_of(&lead, style->font) - scene_faces[style->font].height / 2;
    draw_pair(
        canvas, &lead,
        &(label_t){fact_meters(session, style->font, room, canvas->dial->device.form == DIAL_FORM_ROUND), COLOR_MUTED},
        style, y);
}

// Takes a word off the start of a text, or one character where there are no spaces.
static size_t first_word_size(span_t text) {
    const size_t longest = 20;
    const char *space = memchr(text.bytes, ' ', text.size < longest ? text.size : longest);
    size_t size = space != NULL ? (size_t)(space - text.bytes) + 1 : utf8_size(text.bytes[0]);
    return size < text.size ? size : text.size;
}

void status_text(canvas_t *canvas, const dial_session_t *session, span_t text, const text_style_t *style, int y,
                 int most_lines) {
    char tail[sizeof ELLIPSIS + LIMIT_RECAP_BYTES] = ELLIPSIS;
    const size_t mark = strlen(ELLIPSIS);
    int height = most_lines * scene_faces[style->font].height;
    bool keeps_end = dial_state_of(session) == DIAL_STATE_QUESTION && draw_rows_shown(canvas, y, height) > 0;
    for (span_t rest = text; keeps_end && rest.size > 0 && text_height(text, style, most_lines + 1) > height;) {
        size_t word = first_word_size(rest);
        rest = (span_t){rest.bytes + word, rest.size - word};
        utf8_copy(tail + mark, sizeof tail - mark, rest);
        text = span_of(tail);
    }
    text_draw_cut(canvas, text, style, y, most_lines);
}

phrase_t status_next(const dial_t *dial) {
    int others = dial_other_requests(dial);
    return others > 0 ? phrase_number("Next (", (uint32_t)others, ")") : phrase_of("");
}
