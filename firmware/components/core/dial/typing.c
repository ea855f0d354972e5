// Typing: the draft of a prompt, and keeping what is typed away from cards.
#include <string.h>

#include "internal.h"

void dial_note_typing(dial_t *dial, bool elsewhere) {
    if (dial->screen != DIAL_QUESTION && dial->keys != DIAL_KEYS_MISSED) {
        bool typing = dial_may_be_covered(dial) && (elsewhere || dial->draft.open);
        dial->keys = typing ? DIAL_KEYS_TYPING : DIAL_KEYS_FREE;
    }
}

// The keys stay paused even if the card closes, so that Enter cannot run a command that has lost some letters.
void dial_miss_key(dial_t *dial) {
    dial->keys = DIAL_KEYS_MISSED;
    screen_new_view(dial);
    if (dial->screen != DIAL_QUESTION) {
        dial_toast(dial, span_of("A request cut in, and some keys were lost. Fn Tab to go on."));
    }
}

void dial_end_guard(dial_t *dial) {
    dial->guarded = false;
}

void dial_resume_keys(dial_t *dial) {
    dial->keys = DIAL_KEYS_FREE;
    dial->toast[0] = '\0';
    approval_restart_guard(dial);
}

// Says why a session can take no prompt now, and returns whether that is so.
static bool refuses_prompt(dial_t *dial, const dial_session_t *session) {
    const char *why = NULL;
    if (session == NULL) {
        why = "That session has ended";
    } else if ((session->caps & DIAL_CAN_PROMPT) == 0) {
        why = "Can't send to this harness";
    } else if (dial_is_waiting(session)) {
        why = "Answer its request first";
    }
    if (why != NULL) {
        dial_toast(dial, span_of(why));
    }
    return why != NULL;
}

void typing_begin(dial_t *dial) {
    dial_draft_t *draft = &dial->draft;
    const dial_session_t *session = dial_focused(dial);
    if (refuses_prompt(dial, session)) {
        return;
    }
    // What was meant for another session is not shown as if it were for this one, but it can be recalled.
    if (session != dial_draft_target(dial) && draft->size > 0) {
        draft->sent = draft->size;
        draft->size = 0;
    }
    memcpy(draft->id, session->id, sizeof draft->id);
    draft->source = session->source;
    draft->open = true;
    screen_new_view(dial);
}

void dial_draft_add(dial_t *dial, char letter) {
    dial_draft_t *draft = &dial->draft;
    if (draft->size == sizeof draft->text) {
        dial_toast(dial, span_of("That is as long as a typed prompt can be"));
        return;
    }
    draft->text[draft->size++] = letter;
    draft->sent = 0;
}

void dial_draft_erase(dial_t *dial, size_t letters) {
    dial->draft.size = (uint16_t)(letters < dial->draft.size ? dial->draft.size - letters : 0);
}

void dial_draft_recall(dial_t *dial) {
    if (dial->draft.size == 0) {
        dial->draft.size = dial->draft.sent;
    }
}

void dial_draft_close(dial_t *dial) {
    dial->draft.open = false;
    screen_new_view(dial);
}

static bool is_blank_draft(const dial_draft_t *draft) {
    size_t blanks = 0;
    while (blanks < draft->size && draft->text[blanks] == ' ') {
        blanks++;
    }
    return blanks == draft->size;
}

// Input that comes over the cable may not speak to another computer's sessions.
static bool is_foreign(const dial_t *dial, uint8_t source) {
    return dial->input.injected && dial_is_wifi(source);
}

void typing_reply(dial_t *dial, uint8_t index) {
    const dial_session_t *session = dial_focused(dial);
    bool still = dial->now - dial->buttons_since >= LIMIT_GUARD_MS;
    if (still && dial_takes_replies(session) && !is_foreign(dial, session->source) &&
        dial_reply(dial, index).size > 0) {
        effect_send(dial, EFFECT_PROMPT, session)->argument = (uint8_t)(index + 1);
        screen_move_buttons(dial);
        screen_new_view(dial);
    }
}

void dial_draft_send(dial_t *dial) {
    dial_draft_t *draft = &dial->draft;
    const dial_session_t *session = dial_draft_target(dial);
    if (is_foreign(dial, draft->source) || is_blank_draft(draft) || refuses_prompt(dial, session)) {
        return;
    }
    draft->sent = draft->size;
    draft->size = 0;
    effect_send(dial, EFFECT_PROMPT, session);
    dial_draft_close(dial);
}
