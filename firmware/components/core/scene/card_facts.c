// What both layouts say about the open card.
#include "facts.h"

phrase_t fact_card_part(const dial_t *dial) {
    if (dial->screen == DIAL_ANSWER) {
        return fact_position("  Part ", (position_t){dial->card.sheet, dial->card.sheets});
    }
    return fact_position("  Q",
                         (position_t){dial->card.place.question, (uint32_t)card_questions(dial_card_text(dial))});
}

phrase_t fact_card_queue(const dial_t *dial) {
    uint8_t more = dial->screen == DIAL_QUESTION ? dial_focused(dial)->request.more : 0;
    return more > 0 ? phrase_number("  +", more, "") : (phrase_t){""};
}

const char *fact_card_advice(const dial_t *dial) {
    uint8_t kind = dial_focused(dial)->request.kind;
    if (kind == CARD_APPROVE || kind == CARD_ASK || dial->card.stage != DIAL_STAGE_REQUEST) {
        return NULL;
    }
    return kind == CARD_OVERSIZE ? "Read this one at the terminal" : "Answer this one at the terminal";
}

const char *fact_why_not_allowed(const dial_t *dial) {
    uint8_t kind = dial_focused(dial)->request.kind;
    if (!dial->card.ready || dial->card.stage > DIAL_STAGE_ALWAYS || dial_card_offers(dial, DIAL_TAP_ALLOW)) {
        return NULL;
    }
    if (kind == CARD_OVERSIZE) {
        return "Too long";
    }
    return kind == CARD_APPROVE && card_may_allow(dial_card_text(dial)) ? "Read on" : NULL;
}
