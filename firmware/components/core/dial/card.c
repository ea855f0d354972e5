#include "card.h"

#include <string.h>

#include "contract_limits.h"

bool card_next(span_t *rest, card_record_t *record) {
    size_t at = 1;
    size_t size = 0;
    while (at < rest->size && rest->bytes[at] >= '0' && rest->bytes[at] <= '9' && size <= rest->size) {
        size = size * 10 + (size_t)(rest->bytes[at++] - '0');
    }
    if (at == 1 || at >= rest->size || rest->bytes[at] != ':' || size > rest->size - at - 1) {
        return false;
    }
    *record = (card_record_t){rest->bytes[0], {rest->bytes + at + 1, size}};
    rest->bytes += at + 1 + size;
    rest->size -= at + 1 + size;
    return true;
}

bool card_find(span_t card, char tag, span_t *text) {
    card_record_t record;
    while (card_next(&card, &record)) {
        if (record.tag == tag) {
            *text = record.text;
            return true;
        }
    }
    return false;
}

static bool starts_question(char tag) {
    return tag == CARD_SINGLE || tag == CARD_MULTI;
}

bool card_question(span_t card, size_t index, card_question_t *question) {
    card_record_t record;
    size_t seen = 0;
    while (seen <= index) {
        if (!card_next(&card, &record)) {
            return false;
        }
        seen += starts_question(record.tag);
    }
    *question = (card_question_t){.prompt = record.text, .records = {card.bytes, 0}, .multi = record.tag == CARD_MULTI};
    while (card_next(&card, &record) && !starts_question(record.tag)) {
        question->options += record.tag == CARD_OPTION;
        question->records.size = (size_t)(card.bytes - question->records.bytes);
    }
    return true;
}

// Returns the tags that may follow this one in a card of questions; zero stands for the card's start.
static const char *tags_after(char tag) {
    switch (tag) {
    case 0:
        return "BQM";
    case CARD_BODY:
        return "QM";
    case CARD_OPTION:
        return "OHQM";
    case CARD_HINT:
        return "OQM";
    default:
        return "O";
    }
}

static bool is_one_of(char tag, const char *tags) {
    return tag != '\0' && strchr(tags, tag) != NULL;
}

static bool questions_are_valid(span_t card) {
    card_record_t record = {0};
    size_t questions = 0;
    size_t options = 0;
    for (char last = 0; card_next(&card, &record); last = record.tag) {
        questions += starts_question(record.tag);
        options = starts_question(record.tag) ? 0 : options + (record.tag == CARD_OPTION);
        if (!is_one_of(record.tag, tags_after(last)) || questions > LIMIT_QUESTIONS || options > LIMIT_OPTIONS) {
            return false;
        }
    }
    return card.size == 0 && options > 0;
}

bool card_is_valid(span_t card, card_kind_t kind) {
    if (kind == CARD_ASK) {
        return questions_are_valid(card);
    }
    card_record_t record;
    if (!card_next(&card, &record) || record.tag != CARD_TITLE) {
        return false;
    }
    // Only notes may repeat: a second body could be one that nobody is shown.
    while (kind == CARD_APPROVE && card_next(&card, &record)) {
        span_t again;
        if (!is_one_of(record.tag, "NBFDA") || (record.tag != CARD_NOTE && card_find(card, record.tag, &again))) {
            return false;
        }
    }
    return card.size == 0;
}
