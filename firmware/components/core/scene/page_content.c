// What goes on a card's pages, and in which order.
#include "page.h"

// No longer card could fit one page in large type.
#define ROOMY_BYTES 1200

// A lone page is centred above this line, below which the glass narrows.
#define ROUND_FLOOR 372

static span_t find_record(span_t card, char tag) {
    span_t text = {0};
    card_find(card, tag, &text);
    return text;
}

static void place_tagged(pager_t *pager, span_t card, char tag, page_role_t role) {
    card_record_t record;
    while (card_next(&card, &record)) {
        if (record.tag == tag) {
            pager_place(pager, role, record.text);
        }
    }
}

static void place_prose(pager_t *pager, span_t card) {
    card_record_t record;
    while (card_next(&card, &record)) {
        if (record.tag == CARD_HEADING || record.tag == CARD_CODE) {
            pager_place(pager, record.tag == CARD_CODE ? ROLE_CODE : ROLE_HEADING, record.text);
        } else if (record.tag == CARD_PARAGRAPH || record.tag == CARD_ITEM) {
            pager_place(pager, record.tag == CARD_ITEM ? ROLE_ITEM : ROLE_PARAGRAPH, record.text);
        }
    }
}

// The folder comes before the command, as in a shell, so the last page has the command's own end.
static void place_approval(pager_t *pager, span_t card) {
    place_tagged(pager, card, CARD_TITLE, ROLE_TITLE);
    pager_place_folder(pager, find_record(card, CARD_FOLDER), find_record(card, CARD_BRANCH));
    place_tagged(pager, card, CARD_WITHHELD, ROLE_NOTE);
    place_tagged(pager, card, CARD_NOTE, ROLE_NOTE);
    place_tagged(pager, card, CARD_BODY, ROLE_CODE);
    place_prose(pager, card);
    place_tagged(pager, card, CARD_DIFF, ROLE_DIFF);
    pager_place_reason(pager, find_record(card, CARD_REASON));
}

span_t page_option_label(const dial_t *dial, uint8_t option) {
    span_t card = dial_card_text(dial);
    card_question_t question;
    bool asks = card_question(card, dial->card.place.question, &question);
    bool plan = card_takes(card, CARD_TAKES_FEEDBACK);
    switch (option) {
    case DIAL_OPTION_SPEAK:
        return span_of(asks ? "Say your answer" : plan ? "Say what to change" : "Deny and say why");
    case DIAL_OPTION_TYPE:
        return span_of(asks ? "Type your answer" : plan ? "Type what to change" : "Deny and type why");
    case DIAL_OPTION_STOP:
        return span_of("Deny and stop");
    default:
        return asks ? card_option(&question, option).label : span_of("");
    }
}

static void place_own_options(pager_t *pager, const dial_t *dial) {
    for (uint8_t option = DIAL_OPTION_SPEAK; option <= (uint8_t)DIAL_OPTION_STOP; option++) {
        if (dial_card_has_option(dial, option)) {
            pager_place_option(pager, option, page_option_label(dial, option), span_of(""));
        }
    }
}

static void place_question(pager_t *pager, const dial_t *dial, const card_question_t *question) {
    pager->ticks = question->multi;
    pager_place(pager, ROLE_PROMPT, question->prompt);
    place_tagged(pager, dial_card_text(dial), CARD_BODY, ROLE_CODE);
    pager->y += pager->format->gap / 2;
    for (uint8_t option = 0; option < question->options; option++) {
        card_option_t texts = card_option(question, option);
        pager_place_option(pager, option, texts.label, texts.hint);
    }
    place_own_options(pager, dial);
    if (pager->options_page == UINT16_MAX) {
        pager_place(pager, ROLE_NOTE, span_of("Answer this one at the terminal"));
    }
}

static void place_words(pager_t *pager, const dial_t *dial, bool asks) {
    bool plan = card_takes(dial_card_text(dial), CARD_TAKES_FEEDBACK);
    pager_place(pager, ROLE_TITLE, span_of(asks ? "Your answer" : plan ? "What to change" : "Deny, because"));
    pager_place(pager, ROLE_WORDS, dial_card_words(dial, dial->card.place.question));
}

static void place_all(pager_t *pager, const dial_t *dial, const page_format_t *format, int top) {
    span_t card = dial_card_text(dial);
    dial_stage_t stage = (dial_stage_t)dial->card.stage;
    card_question_t question;
    bool asks = card_question(card, dial->card.place.question, &question);
    bool one_row = dial->screen == DIAL_ANSWER || stage == DIAL_STAGE_REPLIES || (asks && stage == DIAL_STAGE_REQUEST);
    pager_start(pager, format, dial->card.place.page, top, one_row ? format->low_bottom : format->bottom);
    if (dial->screen == DIAL_ANSWER) {
        // The recap stands in until the hub has sent the rest. Other sources have no more than that.
        pager_place(pager, ROLE_PARAGRAPH, span_of(dial->card.ready ? "" : dial_focused(dial)->recap));
        place_prose(pager, card);
    } else if (stage == DIAL_STAGE_ALWAYS) {
        pager_place(pager, ROLE_TITLE, span_of("Always allow this?"));
        place_tagged(pager, card, CARD_ALWAYS, ROLE_CODE);
    } else if (stage == DIAL_STAGE_REPLIES) {
        place_own_options(pager, dial);
    } else if (stage == DIAL_STAGE_WORDS) {
        place_words(pager, dial, asks);
    } else if (asks) {
        place_question(pager, dial, &question);
    } else {
        place_approval(pager, card);
    }
}

void page_lay_out(pager_t *pager, const dial_t *dial) {
    bool round = dial->device.form == DIAL_FORM_ROUND;
    bool roomy = round && (dial->card.size <= ROOMY_BYTES || dial->card.stage != DIAL_STAGE_REQUEST);
    if (roomy) {
        place_all(pager, dial, &page_roomy, page_roomy.top);
    }
    if (!roomy || pager_pages(pager) > 1 || pager->cut) {
        const page_format_t *format = round ? &page_dense : &page_compact;
        place_all(pager, dial, format, format->top);
    }
    const page_format_t *format = pager->format;
    int spare = (pager->bottom < ROUND_FLOOR ? pager->bottom : ROUND_FLOOR) - pager->y;
    if (round && pager_pages(pager) == 1 && spare > 1) {
        place_all(pager, dial, format, format->top + spare / 2);
        if (pager_pages(pager) > 1) {
            place_all(pager, dial, format, format->top);
        }
    }
}
