// Routes each key to the guest, the draft or the highlight, and reads the two buttons of a board without touch.
#include "internal.h"

static bool is_letter(board_key_t key) {
    return key.code >= ' ' && key.code <= '~' && (key.modifiers & ~BOARD_KEY_SHIFT) == 0;
}

// The arrows and Escape need no Fn where nothing can be typed. On a tile they do, since a prompt may start with "/".
static bool read_nav_key(board_key_t key, nav_t *way) {
    static const struct {
        uint8_t code, bare;
    } keys[] = {
        [NAV_UP] = {BOARD_KEY_UP, ';'},
        [NAV_DOWN] = {BOARD_KEY_DOWN, '.'},
        [NAV_LEFT] = {BOARD_KEY_LEFT, ','},
        [NAV_RIGHT] = {BOARD_KEY_RIGHT, '/'},
        [NAV_ENTER] = {BOARD_KEY_ENTER, BOARD_KEY_ENTER},
        [NAV_BACK] = {BOARD_KEY_ESCAPE, '`'},
    };
    for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++) {
        if (key.code == keys[i].code || key.code == keys[i].bare) {
            *way = (nav_t)i;
            return true;
        }
    }
    return false;
}

static void edit_draft(dial_t *dial, board_key_t key) {
    if (is_letter(key)) {
        dial_draft_add(dial, (char)key.code);
    } else if (key.code == BOARD_KEY_BACKSPACE) {
        dial_draft_erase(dial, 1);
    } else if (key.code == 'u' && key.modifiers == BOARD_KEY_CTRL) {
        dial_draft_erase(dial, LIMIT_TYPED_BYTES);
    } else if (key.code == BOARD_KEY_UP) {
        dial_draft_recall(dial);
    } else if (key.code == BOARD_KEY_ENTER) {
        dial_draft_send(dial);
    } else if (key.code == BOARD_KEY_ESCAPE) {
        dial_draft_close(dial);
    }
}

static void edit_words(dial_t *dial, board_key_t key) {
    if (is_letter(key)) {
        dial_words_add(dial, (char)key.code);
    } else if (key.code == BOARD_KEY_BACKSPACE) {
        dial_words_erase(dial, 1);
    } else if (key.code == 'u' && key.modifiers == BOARD_KEY_CTRL) {
        dial_words_erase(dial, LIMIT_WORDS_BYTES);
    } else if (key.code == BOARD_KEY_UP || key.code == BOARD_KEY_DOWN) {
        dial_turn_page(dial, key.code == BOARD_KEY_UP ? -1 : 1);
    } else if (key.code == BOARD_KEY_ENTER || key.code == BOARD_KEY_ESCAPE) {
        dial_handle_control(dial, (dial_control_t){key.code == BOARD_KEY_ENTER ? DIAL_TAP_YES : DIAL_TAP_CLOSE, 0});
    }
}

static void type_key(app_t *app, board_key_t key) {
    if (dial_card_takes_keys(&app->dial)) {
        edit_words(&app->dial, key);
    } else if (guest_view(app).typed_at) {
        app->guest.type(app->guest.context, key);
    } else {
        edit_draft(&app->dial, key);
    }
}

// Only typing repeats, and only until the view changes, so no held key reaches a card.
static void begin_typing(app_t *app, board_key_t key, dial_origin_t origin) {
    if (!dial_input_counts(&app->dial, &origin)) {
        return;
    }
    type_key(app, key);
    if (key.code != BOARD_KEY_ENTER && key.code != BOARD_KEY_ESCAPE && key.code != BOARD_KEY_TAB) {
        app->held.repeating = key;
        app->held.origin = origin;
        app->held.due = app->dial.now + LIMIT_KEY_DELAY_MS;
    }
}

static bool is_paused(const dial_t *dial) {
    return dial->keys == DIAL_KEYS_MISSED || (dial->keys == DIAL_KEYS_TYPING && dial->screen == DIAL_QUESTION);
}

static void handle_switch(app_t *app) {
    if (is_paused(&app->dial)) {
        dial_resume_keys(&app->dial);
    } else if (app->guest.toggle != NULL && dial_may_be_covered(&app->dial)) {
        app->guest.toggle(app->guest.context);
    }
}

static void press_key(app_t *app, board_key_t key, bool injected) {
    dial_t *dial = &app->dial;
    bool was_awake = dial->awake;
    bool dismissed = guest_dismiss(app);
    dial_origin_t origin = dial_begin_input(dial, injected);
    nav_t way;
    if (!was_awake || dismissed) {
        return;
    }
    if (key.code == BOARD_KEY_TAB && key.modifiers == BOARD_KEY_FN) {
        handle_switch(app);
    } else if (!is_paused(dial) && dial_card_takes_keys(dial)) {
        begin_typing(app, key, origin);
    } else if (is_paused(dial) || (dial->screen == DIAL_QUESTION && !read_nav_key(key, &way))) {
        dial_miss_key(dial);
    } else if (dial->keys == DIAL_KEYS_TYPING) {
        // An Enter straight after a card may have been meant for the card. Any other key shows that typing has resumed.
        if (origin.guarded && key.code == BOARD_KEY_ENTER) {
            dial_miss_key(dial);
            return;
        }
        dial_end_guard(dial);
        begin_typing(app, key, origin);
    } else if (dial->screen == DIAL_AGENT && dial->count > 0 && is_letter(key) && key.code != ' ') {
        dial_handle_control(dial, (dial_control_t){DIAL_TAP_TYPE, 0});
        if (dial->draft.open) {
            dial_draft_add(dial, (char)key.code);
        }
    } else if (read_nav_key(key, &way)) {
        highlight_navigate(app, way, &origin);
    }
}

static void handle_press(app_t *app, board_key_t key, bool injected) {
    guest_sync(app);
    press_key(app, key, injected);
    guest_sync(app); // A card may come before the next tick, and must know that the person types.
}

void keys_change(app_t *app, board_key_t key, bool injected) {
    if (app->dial.device.form != DIAL_FORM_KEYBOARD || key.code == BOARD_KEY_NONE || key.code > BOARD_KEY_RIGHT) {
        return;
    }
    // A key that goes down twice without coming up is being repeated by someone else, and counts once.
    uint8_t *bits = &app->held.down[key.code / 8];
    uint8_t bit = (uint8_t)(1u << key.code % 8);
    if (key.down == ((*bits & bit) != 0)) {
        return;
    }
    *bits ^= bit;
    if (key.down || key.code == app->held.repeating.code) {
        app->held.repeating = (board_key_t){0};
    }
    if (key.down) {
        handle_press(app, key, injected);
    }
}

// A presses as it goes down, and B moves as it comes up, unless it was held for Back. Together they do nothing.
static void push_button(app_t *app, bool b, bool down, bool injected) {
    app_held_t *held = &app->held;
    bool clicked = held->waiting && b && !down;
    held->waiting = false;
    if (clicked) {
        held->origin.injected = held->origin.injected || injected;
        highlight_navigate(app, NAV_NEXT, &held->origin);
    } else if (down && !guest_dismiss(app) && !held->pushed[!b]) {
        held->origin = dial_begin_input(&app->dial, injected);
        held->waiting = b;
        held->due = app->dial.now + LIMIT_CHORD_BACK_MS;
        if (!b) {
            highlight_navigate(app, NAV_PRESS, &held->origin);
        }
    }
}

void keys_push(app_t *app, bool b, bool down, bool injected) {
    if (app->held.pushed[b] == down) {
        return;
    }
    app->held.pushed[b] = down;
    if (app->dial.device.form == DIAL_FORM_BUTTONS) {
        push_button(app, b, down, injected);
    } else if (down && !b) {
        handle_press(app, (board_key_t){BOARD_KEY_TAB, BOARD_KEY_FN, true}, injected);
    }
}

uint32_t keys_poll(app_t *app) {
    app_held_t *held = &app->held;
    dial_t *dial = &app->dial;
    if (!held->waiting && held->repeating.code == BOARD_KEY_NONE) {
        return UINT32_MAX;
    }
    if ((int32_t)(held->due - dial->now) > 0) {
        return held->due - dial->now;
    }
    if (held->waiting) {
        held->waiting = false;
        highlight_navigate(app, NAV_BACK, &held->origin);
    } else if (dial->keys == DIAL_KEYS_TYPING && dial_input_counts(dial, &held->origin)) {
        type_key(app, held->repeating);
        held->due = dial->now + LIMIT_KEY_REPEAT_MS;
        return LIMIT_KEY_REPEAT_MS;
    }
    held->repeating = (board_key_t){0};
    return UINT32_MAX;
}
