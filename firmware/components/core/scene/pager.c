#include "pager.h"

void pager_start(pager_t *pager, const page_format_t *format, const dial_t *dial) {
    *pager = (pager_t){.format = format, .wanted = dial->card.page, .y = format->top};
}

bool pager_has_panel(char tag) {
    return tag == CARD_BODY || tag == CARD_DIFF || tag == CARD_ALWAYS;
}

int pager_record_lines(const pager_t *pager, int first) {
    int lines = 1;
    while (first + lines < pager->count && !pager->lines[first + lines].opens) {
        lines++;
    }
    return lines;
}

static uint32_t diff_color(char first) {
    switch (first) {
    case '+':
        return COLOR_SUCCESS;
    case '-':
        return COLOR_RED;
    case '@':
        return COLOR_ACCENT;
    default:
        return COLOR_MUTED;
    }
}

static void turn_page(pager_t *pager) {
    if (pager->y > pager->format->top) {
        pager->page++;
        pager->y = pager->format->top;
        pager->filled = 0;
    }
}

static void place_record(pager_t *pager, char tag, span_t text) {
    text_style_t style = pager->format->style(tag);
    int height = scene_faces[style.font].height;
    int padding = pager->format->padding(tag);
    bool opens = true;
    bool starts_line = true;
    while (text.size > 0) {
        if (tag == CARD_DIFF && starts_line) {
            style.color = diff_color(text.bytes[0]);
        }
        text_line_t line = text_break(&text, &style);
        if (pager->filled == PAGE_LINES ||
            pager->y + (opens ? padding : 0) + height + padding > pager->format->bottom) {
            turn_page(pager);
            opens = true;
        }
        pager->y += opens ? padding : 0;
        if (pager->page == pager->wanted) {
            pager->lines[pager->count++] =
                (page_line_t){line, style.color, (int16_t)pager->y, tag, pager->option, opens};
            pager->bottom = pager->y + height + padding;
        }
        pager->y += height + (line.last ? padding + pager->format->gap : 0);
        pager->filled++;
        opens = false;
        starts_line = line.broken;
    }
}

// Places every record that has one of these tags, in the order of the tags.
static void place_records(pager_t *pager, span_t card, const char *tags) {
    for (; *tags != '\0'; tags++) {
        card_record_t record;
        for (span_t rest = card; card_next(&rest, &record);) {
            if (record.tag == *tags) {
                place_record(pager, record.tag, record.text);
            }
        }
    }
}

static uint16_t pages_placed(const pager_t *pager) {
    return (uint16_t)(pager->page + (pager->y > pager->format->top || pager->page == 0));
}

// The folder comes before the command, as in a shell, so the last required page ends with the command's own end.
dial_extent_t pager_place_approval(pager_t *pager, const dial_t *dial) {
    static const char required[] = {CARD_TITLE, CARD_FOLDER, CARD_NOTE, CARD_BODY, '\0'};
    static const char rule[] = {CARD_ALWAYS, '\0'};
    static const char diff[] = {CARD_DIFF, '\0'};
    span_t card = dial_card_text(dial);
    dial_extent_t extent = {0};
    if (dial->card.confirming) {
        place_record(pager, CARD_TITLE, span_of("Always allow this?"));
    }
    place_records(pager, card, dial->card.confirming ? rule : required);
    extent.required_pages = pages_placed(pager);
    if (!dial->card.confirming) {
        turn_page(pager);
        place_records(pager, card, diff);
    }
    extent.pages = pages_placed(pager);
    return extent;
}

static int record_height(const pager_t *pager, char tag, span_t text) {
    text_style_t style = pager->format->style(tag);
    return text.size > 0 ? text_height(text, &style, PAGE_LINES) + 2 * pager->format->padding(tag) : 0;
}

// An option that fits on one page is kept whole. Its hint follows it with no gap, as the two share a box.
static void place_option(pager_t *pager, span_t label, span_t hint) {
    const page_format_t *format = pager->format;
    label = label.size > 0 ? label : span_of(" ");
    int height = record_height(pager, CARD_OPTION, label) + record_height(pager, CARD_HINT, hint);
    if (pager->y + height > format->bottom && format->top + height <= format->bottom) {
        turn_page(pager);
    }
    place_record(pager, CARD_OPTION, label);
    if (hint.size > 0) {
        pager->y -= format->gap + format->padding(CARD_OPTION) + format->padding(CARD_HINT);
        place_record(pager, CARD_HINT, hint);
    }
    pager->option++;
}

dial_extent_t pager_place_question(pager_t *pager, const dial_t *dial) {
    static const char detail[] = {CARD_BODY, '\0'};
    card_question_t question = {0};
    card_question(dial_card_text(dial), dial->card.question, &question);
    place_record(pager, CARD_SINGLE, question.prompt);
    place_records(pager, dial_card_text(dial), detail);
    card_record_t record;
    for (span_t rest = question.records; card_next(&rest, &record);) {
        span_t ahead = rest;
        card_record_t next;
        if (record.tag == CARD_OPTION) {
            place_option(pager, record.text,
                         card_next(&ahead, &next) && next.tag == CARD_HINT ? next.text : span_of(""));
        }
    }
    return (dial_extent_t){.pages = pages_placed(pager)};
}
