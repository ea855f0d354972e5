// The person's own words on a card, spoken or typed: a reason for denying, feedback on a plan, or an answer. Each
// question's lie behind the card's own text, counting back from the end of its buffer.
#include <string.h>

#include "crc.h"
#include "internal.h"

static size_t words_offset(size_t question) {
    return LIMIT_CARD_BYTES - (question + 1) * LIMIT_WORDS_BYTES;
}

span_t dial_card_words(const dial_t *dial, size_t question) {
    return (span_t){dial->card.text + words_offset(question), dial->card.words[question]};
}

uint16_t dial_card_words_sum(const dial_t *dial, uint8_t written) {
    uint32_t sum = CRC32_START;
    for (size_t question = 0; question < LIMIT_QUESTIONS; question++) {
        span_t words = dial_card_words(dial, question);
        sum = crc32_update(sum, words.bytes, (written >> question & 1) != 0 ? words.size : 0);
    }
    return (uint16_t)sum;
}

static bool open_question(const dial_t *dial, card_question_t *question) {
    return card_question(dial_card_text(dial), dial->card.place.question, question);
}

static bool takes_words(const dial_t *dial) {
    card_question_t question;
    bool takes = open_question(dial, &question) ? question.write_in : card_takes(dial_card_text(dial), CARD_TAKES_TEXT);
    return takes && dial->card.size <= words_offset(dial->card.place.question);
}

// Only the hub that holds a request can transcribe a reply to it.
static bool can_transcribe(const dial_t *dial, uint8_t source) {
    return (source == DIAL_SOURCE_USB || dial->sources[source].takes_sound) && !dial->sources[source].no_voice;
}

bool dial_card_has_option(const dial_t *dial, uint8_t option) {
    switch (option) {
    case DIAL_OPTION_SPEAK:
        return takes_words(dial) && can_transcribe(dial, dial_focused(dial)->source);
    case DIAL_OPTION_TYPE:
        return takes_words(dial) && dial->device.form == DIAL_FORM_KEYBOARD;
    default:
        return option == DIAL_OPTION_STOP && card_takes(dial_card_text(dial), CARD_TAKES_STOP);
    }
}

bool reply_is_possible(const dial_t *dial) {
    return dial_card_has_option(dial, DIAL_OPTION_SPEAK) || dial_card_has_option(dial, DIAL_OPTION_TYPE) ||
           dial_card_has_option(dial, DIAL_OPTION_STOP);
}

bool dial_card_takes_keys(const dial_t *dial) {
    return dial->screen == DIAL_QUESTION && dial->card.stage == DIAL_STAGE_WORDS &&
           dial->device.form == DIAL_FORM_KEYBOARD;
}

static void show_last_page(dial_t *dial) {
    dial->card.place.page = UINT16_MAX - 1;
}

void reply_choose(dial_t *dial, uint8_t option) {
    dial_card_t *card = &dial->card;
    if (!dial_card_has_option(dial, option)) {
        return;
    }
    card->written &= (uint8_t) ~(1u << card->place.question);
    if (option == DIAL_OPTION_STOP) {
        request_answer(dial, DECISION_DENY)->argument = 1;
    } else if (option == DIAL_OPTION_SPEAK) {
        voice_begin_reply(dial);
    } else {
        // The first letters must not be lost to a guard, and a second Enter must not send what was typed earlier.
        approval_enter_stage(dial, DIAL_STAGE_WORDS);
        card->locked = false;
        show_last_page(dial);
    }
}

void reply_heard(dial_t *dial, span_t words) {
    dial_card_t *card = &dial->card;
    if (card->ready && takes_words(dial) && words.size > 0 && words.size <= LIMIT_WORDS_BYTES) {
        memcpy(card->text + words_offset(card->place.question), words.bytes, words.size);
        card->words[card->place.question] = (uint16_t)words.size;
        approval_enter_stage(dial, DIAL_STAGE_WORDS);
    }
}

void reply_send(dial_t *dial) {
    dial_card_t *card = &dial->card;
    card_question_t question;
    if (card_is_blank(dial_card_words(dial, card->place.question))) {
        return;
    }
    card->written |= (uint8_t)(1u << card->place.question);
    approval_enter_stage(dial, DIAL_STAGE_REQUEST);
    if (!open_question(dial, &question)) {
        request_answer(dial, DECISION_DENY);
    } else if (!question.multi) {
        card->place.picks[card->place.question] = 0;
        approval_finish_question(dial);
    }
}

// Whoever was typing may not have seen the card go, and their next keys must not work whatever took its place.
void reply_interrupt(dial_t *dial) {
    if (dial_card_takes_keys(dial)) {
        dial->keys = DIAL_KEYS_MISSED;
    }
}

void dial_words_add(dial_t *dial, char letter) {
    uint16_t *size = &dial->card.words[dial->card.place.question];
    if (*size == LIMIT_WORDS_BYTES) {
        dial_toast(dial, span_of("That is the most it takes"));
        return;
    }
    dial->card.text[words_offset(dial->card.place.question) + (*size)++] = letter;
    show_last_page(dial);
}

void dial_words_erase(dial_t *dial, size_t letters) {
    span_t words = dial_card_words(dial, dial->card.place.question);
    while (letters > 0 && words.size > 0) {
        letters -= ((uint8_t)words.bytes[--words.size] & 0xC0) != 0x80;
    }
    dial->card.words[dial->card.place.question] = (uint16_t)words.size;
    show_last_page(dial);
}
