// What you see is what you approve: which controls the open card has, and when they start to work.
#include "internal.h"

static bool open_question(const dial_t *dial, card_question_t *question) {
    return card_question(dial_card_text(dial), dial->card.question, question);
}

bool dial_card_offers(const dial_t *dial, dial_tap_t tap) {
    if (dial->screen != DIAL_QUESTION) {
        return false;
    }
    const dial_card_t *card = &dial->card;
    uint8_t kind = dial_focused(dial)->request.kind;
    card_question_t question;
    span_t rule;
    switch (tap) {
    case DIAL_TAP_MORE:
        return card->page + 1 < dial->extent.pages;
    case DIAL_TAP_ALLOW:
        return card->allowable;
    case DIAL_TAP_ALWAYS:
        return card->allowable && !card->confirming && card_find(dial_card_text(dial), CARD_ALWAYS, &rule);
    case DIAL_TAP_DENY:
        return !card->confirming && (kind == CARD_APPROVE || kind == CARD_OVERSIZE);
    case DIAL_TAP_TERMINAL:
        return !card->confirming;
    case DIAL_TAP_OPTION:
        return open_question(dial, &question);
    case DIAL_TAP_DONE:
        return open_question(dial, &question) && question.multi && card->picks[card->question] != 0;
    default:
        return tap == DIAL_TAP_CLOSE;
    }
}

void approval_restart_guard(dial_t *dial) {
    dial->card.fresh = true;
    dial->card.armed = false;
    dial->card.shown = false;
    screen_new_view(dial);
}

bool dial_measured(dial_t *dial, dial_extent_t extent) {
    dial_extent_t old = dial->extent;
    bool changed =
        old.pages != extent.pages || old.required_pages != extent.required_pages || old.scroll_max != extent.scroll_max;
    dial->extent = extent;
    screen_scroll(dial, 0);

    // No page can be turned before it was shown, so reaching the last required one means that all were. That one
    // is about to be, together with Allow, and the guard runs from then.
    dial_card_t *card = &dial->card;
    bool approval = dial->screen == DIAL_QUESTION && card->ready && dial_focused(dial)->request.kind == CARD_APPROVE;
    if (approval && !card->allowable && extent.required_pages > 0 && card->page + 1 >= extent.required_pages) {
        card->allowable = true;
        approval_restart_guard(dial);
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

void dial_turn_page(dial_t *dial, int step) {
    dial_card_t *card = &dial->card;
    int page = card->page + step;
    if (card->shown && page >= 0 && page < dial->extent.pages) {
        card->page = (uint16_t)page;
        card->shown = false;
        screen_new_view(dial);
    }
}

// Goes from the request to its Always confirmation, or back. Each must be read from its first page.
static void set_confirming(dial_t *dial, bool confirming) {
    dial->card.confirming = confirming;
    dial->card.allowable = false;
    dial->card.page = 0;
    dial->extent = (dial_extent_t){0};
    approval_restart_guard(dial);
}

void approval_back(dial_t *dial) {
    if (dial->card.confirming) {
        set_confirming(dial, false);
    } else {
        screen_show_tile(dial);
    }
}

static void finish_question(dial_t *dial) {
    card_question_t next;
    if (!card_question(dial_card_text(dial), dial->card.question + 1u, &next)) {
        request_answer(dial, DECISION_PICK);
        return;
    }
    dial->card.question++;
    dial->card.page = 0;
    dial->scroll = 0;
    approval_restart_guard(dial);
}

static void pick_option(dial_t *dial, uint8_t option) {
    card_question_t question;
    if (!open_question(dial, &question) || option >= question.options) {
        return;
    }
    uint8_t *picks = &dial->card.picks[dial->card.question];
    *picks = (uint8_t)((question.multi ? *picks : 0) ^ 1 << option);
    if (!question.multi) {
        finish_question(dial);
    }
}

void approval_handle(dial_t *dial, dial_control_t control) {
    bool foreign = dial->input.injected && dial_focused(dial)->source != DIAL_SOURCE_USB;
    if (foreign || !dial_card_offers(dial, control.tap)) {
        return;
    }
    switch (control.tap) {
    case DIAL_TAP_MORE:
        dial_turn_page(dial, 1);
        break;
    case DIAL_TAP_ALLOW:
        if (dial->card.shown) {
            request_answer(dial, dial->card.confirming ? DECISION_ALWAYS : DECISION_ALLOW);
        }
        break;
    case DIAL_TAP_ALWAYS:
        set_confirming(dial, true);
        break;
    case DIAL_TAP_DENY:
        request_answer(dial, DECISION_DENY);
        break;
    case DIAL_TAP_TERMINAL:
        request_answer(dial, DECISION_TERMINAL);
        break;
    case DIAL_TAP_OPTION:
        pick_option(dial, control.argument);
        break;
    case DIAL_TAP_DONE:
        finish_question(dial);
        break;
    default:
        break;
    }
}

void approval_report_touch(dial_t *dial) {
    dial_card_t *card = &dial->card;
    if (dial->screen == DIAL_QUESTION && (!card->touched || dial->now - card->touched_at >= LIMIT_CARD_TOUCH_MS)) {
        card->touched = true;
        card->touched_at = dial->now;
        effect_send(dial, EFFECT_CARD_TOUCH, dial_focused(dial));
    }
}
