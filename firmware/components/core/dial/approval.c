// What you see is what you approve: which controls the open card has, and when they start to work.
#include "internal.h"

bool dial_card_question(const dial_t *dial, card_question_t *question) {
    return dial->card.stage == DIAL_STAGE_REQUEST &&
           card_question(dial_card_text(dial), dial->card.place.question, question);
}

static bool is_answered(const dial_card_t *card, uint8_t question) {
    return card->place.picks[question] != 0 || (card->written >> question & 1) != 0;
}

bool dial_card_offers(const dial_t *dial, dial_tap_t tap) {
    const dial_card_t *card = &dial->card;
    if (tap == DIAL_TAP_MORE || tap == DIAL_TAP_CLOSE) {
        bool more = card->place.page + 1 < dial->extent.pages || card->sheet + 1 < card->sheets;
        return dial_shows_pages(dial) && (tap == DIAL_TAP_CLOSE || more);
    }
    if (dial->screen != DIAL_QUESTION) {
        return false;
    }
    uint8_t kind = dial_focused(dial)->request.kind;
    bool first_stage = card->stage == DIAL_STAGE_REQUEST;
    bool denies = first_stage && (kind == CARD_APPROVE || kind == CARD_OVERSIZE);
    card_question_t question;
    span_t rule;
    switch (tap) {
    case DIAL_TAP_ALLOW:
        return card->ready && card->place.read;
    case DIAL_TAP_ALWAYS:
        return card->place.read && first_stage && card_find(dial_card_text(dial), CARD_ALWAYS, &rule);
    case DIAL_TAP_DENY:
        return denies;
    case DIAL_TAP_REPLY:
        return denies && reply_is_possible(dial);
    case DIAL_TAP_TERMINAL:
        return first_stage;
    case DIAL_TAP_OPTION:
        return card->stage == DIAL_STAGE_REPLIES || dial_card_question(dial, &question);
    case DIAL_TAP_DONE:
        return dial_card_question(dial, &question) && question.multi && is_answered(card, card->place.question);
    case DIAL_TAP_PREVIOUS:
        return dial_card_question(dial, &question) && card->place.question > 0;
    case DIAL_TAP_YES:
        return card->stage == DIAL_STAGE_WORDS;
    default:
        return false;
    }
}

bool dial_card_heeds(const dial_t *dial, dial_tap_t tap) {
    const dial_card_t *card = &dial->card;
    bool ready = dial->keys == DIAL_KEYS_FREE && (tap == DIAL_TAP_MORE ? !card->locked : card->armed);
    return dial_card_offers(dial, tap) && (ready || dial->screen == DIAL_ANSWER);
}

static void guard_decisions(dial_t *dial) {
    dial->card.fresh = true;
    dial->card.armed = false;
    dial->card.shown = false;
    screen_new_view(dial);
}

// A hand that was busy a moment ago may still be at what it did before, and would turn a page unread.
void approval_restart_guard(dial_t *dial) {
    dial->card.locked = dial->card.locked || dial->now - dial->input_at < LIMIT_GUARD_MS;
    guard_decisions(dial);
}

static void keep_place(dial_t *dial) {
    if (dial->screen == DIAL_QUESTION && dial->card.stage == DIAL_STAGE_REQUEST) {
        dial->sessions[dial->focus].request.place = dial->card.place;
    }
}

bool dial_measured(dial_t *dial, dial_extent_t extent) {
    bool changed = dial->extent.pages != extent.pages || dial->extent.scroll_max != extent.scroll_max;
    dial->extent = extent;
    screen_scroll(dial, 0);

    dial_card_t *card = &dial->card;
    if (!card->ready || extent.pages == 0 || card->place.page + 1 < extent.pages) {
        return changed;
    }
    changed = changed || card->place.page >= extent.pages;
    card->place.page = (uint16_t)(extent.pages - 1);

    // No page can be turned before it was shown, so reaching the last means that all were. That one is about to be,
    // together with Allow, and the guard runs from then.
    bool approval = dial->screen == DIAL_QUESTION && dial_focused(dial)->request.kind == CARD_APPROVE &&
                    card->stage <= DIAL_STAGE_ALWAYS;
    if (approval && !card->place.read && card_may_allow(dial_card_text(dial))) {
        card->place.read = true;
        keep_place(dial);
        guard_decisions(dial);
        changed = true;
    }
    return changed;
}

void dial_presented(dial_t *dial, bool whole) {
    dial->shown_view = dial->view;
    dial->card.shown = whole;
    if (dial->card.fresh) {
        dial->card.fresh = false;
        dial->card.appeared = dial->now;
        dial->card.drawing_ms = 0;
    }
}

void dial_drawing_took(dial_t *dial, uint32_t ms) {
    if (dial->card.appeared == dial->now && ms > dial->card.drawing_ms) {
        dial->card.drawing_ms = ms;
    }
}

static void go_to_question(dial_t *dial, int question) {
    dial->card.place.question = (uint8_t)question;
    dial->card.place.page = 0;
    dial->extent = (dial_extent_t){0};
    keep_place(dial);
    approval_restart_guard(dial);
}

void dial_turn_page(dial_t *dial, int step) {
    dial_card_t *card = &dial->card;
    int page = card->place.page + step;
    if (!card->shown) {
        return;
    }
    if (page >= 0 && page < dial->extent.pages) {
        card->place.page = (uint16_t)page;
        card->shown = false;
        keep_place(dial);
        screen_new_view(dial);
        // On the round panel Done takes the place of More.
        if (dial->device.form == DIAL_FORM_ROUND && !dial_card_offers(dial, DIAL_TAP_MORE) &&
            dial_card_offers(dial, DIAL_TAP_DONE)) {
            guard_decisions(dial);
        }
    } else if (dial->screen == DIAL_ANSWER) {
        reader_turn_sheet(dial, step);
    } else if (page < 0 && dial_card_heeds(dial, DIAL_TAP_PREVIOUS)) {
        go_to_question(dial, card->place.question - 1);
    }
}

void approval_enter_stage(dial_t *dial, dial_stage_t stage) {
    dial_card_t *card = &dial->card;
    card->stage = (uint8_t)stage;
    card->place = dial_focused(dial)->request.place;
    if (stage != DIAL_STAGE_REQUEST) {
        card->place.page = 0;
        card->place.read = false;
    }
    dial->extent = (dial_extent_t){0};
    approval_restart_guard(dial);
}

void approval_back(dial_t *dial) {
    if (dial->card.stage != DIAL_STAGE_REQUEST) {
        approval_enter_stage(dial, DIAL_STAGE_REQUEST);
    } else {
        screen_show_tile(dial);
    }
}

void approval_finish_question(dial_t *dial) {
    // Words are lost when another card opens, so an earlier question may need its answer again.
    uint8_t next = 0;
    while (next <= dial->card.place.question && is_answered(&dial->card, next)) {
        next++;
    }
    if (next < card_questions(dial_card_text(dial))) {
        go_to_question(dial, next);
    } else {
        request_answer(dial, DECISION_PICK);
    }
}

static void pick_option(dial_t *dial, uint8_t option) {
    dial_card_t *card = &dial->card;
    card_question_t question;
    if (option >= LIMIT_OPTIONS) {
        reply_choose(dial, option);
    } else if (dial_card_question(dial, &question) && option < question.options) {
        uint8_t *picks = &card->place.picks[card->place.question];
        *picks = (uint8_t)((question.multi ? *picks : 0) ^ 1 << option);
        keep_place(dial);
        if (!question.multi) {
            card->written &= (uint8_t) ~(1u << card->place.question);
            approval_finish_question(dial);
        }
    }
}

void approval_handle(dial_t *dial, dial_control_t control) {
    bool foreign = dial->input.injected && dial_focused(dial)->source != DIAL_SOURCE_USB;
    if ((foreign && dial->screen == DIAL_QUESTION) || !dial_card_heeds(dial, control.tap)) {
        return;
    }
    switch (control.tap) {
    case DIAL_TAP_MORE:
        dial_turn_page(dial, 1);
        break;
    case DIAL_TAP_ALLOW:
        if (dial->card.shown) {
            request_answer(dial, dial->card.stage == DIAL_STAGE_ALWAYS ? DECISION_ALWAYS : DECISION_ALLOW);
        }
        break;
    case DIAL_TAP_ALWAYS:
        approval_enter_stage(dial, DIAL_STAGE_ALWAYS);
        break;
    case DIAL_TAP_DENY:
        request_answer(dial, DECISION_DENY);
        break;
    case DIAL_TAP_REPLY:
        approval_enter_stage(dial, DIAL_STAGE_REPLIES);
        break;
    case DIAL_TAP_YES:
        reply_send(dial);
        break;
    case DIAL_TAP_TERMINAL:
        request_answer(dial, DECISION_TERMINAL);
        break;
    case DIAL_TAP_OPTION:
        pick_option(dial, control.argument);
        break;
    case DIAL_TAP_DONE:
        approval_finish_question(dial);
        break;
    case DIAL_TAP_PREVIOUS:
        go_to_question(dial, dial->card.place.question - 1);
        break;
    default:
        break;
    }
}

void approval_report_touch(dial_t *dial) {
    dial_card_t *card = &dial->card;
    bool handled = dial->screen == DIAL_QUESTION || dial->voice.for_card;
    if (handled && (!card->touched || dial->now - card->touched_at >= LIMIT_CARD_TOUCH_MS)) {
        card->touched = true;
        card->touched_at = dial->now;
        effect_send(dial, EFFECT_CARD_TOUCH, dial_focused(dial));
    }
}
