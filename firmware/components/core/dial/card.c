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

static bool is_one_of(char tag, const char *tags) {
    return tag != '\0' && strchr(tags, tag) != NULL;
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
        question->write_in = question->write_in || record.tag == CARD_WRITE_IN;
        question->records.size = (size_t)(card.bytes - question->records.bytes);
    }
    return true;
}

size_t card_questions(span_t card) {
    size_t count = 0;
    card_record_t record;
    while (card_next(&card, &record)) {
        count += starts_question(record.tag);
    }
    return count;
}

card_option_t card_option(const card_question_t *question, size_t index) {
    card_option_t option = {0};
    card_record_t record;
    size_t seen = 0;
    for (span_t rest = question->records; card_next(&rest, &record);) {
        seen += record.tag == CARD_OPTION;
        if (seen == index + 1 && record.tag != CARD_WRITE_IN) {
            *(record.tag == CARD_OPTION ? &option.label : &option.hint) = record.text;
        }
    }
    return option;
}

bool card_takes(span_t card, char letter) {
    span_t letters;
    return card_find(card, CARD_TAKES, &letters) && memchr(letters.bytes, letter, letters.size) != NULL;
}

bool card_is_blank(span_t text) {
    while (text.size > 0 && (text.bytes[text.size - 1] == ' ' || text.bytes[text.size - 1] == '\n' ||
                             text.bytes[text.size - 1] == '\t')) {
        text.size--;
    }
    return text.size == 0;
}

bool card_may_allow(span_t card) {
    bool says_something = false;
    card_record_t record;
    while (card_next(&card, &record)) {
        if (record.tag == CARD_WITHHELD) {
            return false;
        }
        says_something = says_something || (is_one_of(record.tag, "TBDPSLC") && !card_is_blank(record.text));
    }
    return says_something;
}

// Returns the tags that may follow this one in a card of questions; zero stands for the card's start.
static const char *tags_after(char tag) {
    switch (tag) {
    case 0:
        return "BQM";
    case CARD_BODY:
    case CARD_WRITE_IN:
        return "QM";
    case CARD_OPTION:
        return "OHWQM";
    case CARD_HINT:
        return "OWQM";
    default:
        return "OW";
    }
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
    return card.size == 0 && (options > 0 || record.tag == CARD_WRITE_IN);
}

bool card_is_valid(span_t card, card_kind_t kind) {
    if (kind == CARD_ASK) {
        return questions_are_valid(card);
    }
    card_record_t record;
    if (!card_next(&card, &record) || record.tag != CARD_TITLE) {
        return false;
    }
    // Only notes and prose may repeat: a second body could be one that nobody is shown.
    const char *single = kind == CARD_APPROVE ? "BFGDARXK" : "K";
    while (card_next(&card, &record)) {
        span_t again;
        bool repeats = kind == CARD_APPROVE && is_one_of(record.tag, "NPSLC");
        if (!repeats && (!is_one_of(record.tag, single) || card_find(card, record.tag, &again))) {
            return false;
        }
    }
    return card.size == 0;
}
