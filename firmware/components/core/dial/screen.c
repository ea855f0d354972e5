// What is on screen: the screen, the focus, scrolling, toasts and waking.
#include "internal.h"

void screen_new_view(dial_t *dial) {
    dial->view++;
    dial->pressed = (dial_control_t){0};
}

void screen_show(dial_t *dial, dial_screen_t screen) {
    if (dial->screen == screen) {
        return;
    }
    if (dial->screen == DIAL_QUESTION) {
        reply_interrupt(dial);
        dial->guarded = true;
        dial->guarded_at = dial->now;
    }
    dial->screen = screen;
    dial->screen_since = dial->now;
    dial->brightness_page = false;
    calibrating_cancel(dial);
    dial->selftest.running = false;
    dial->scroll = 0;
    dial->extent = (dial_extent_t){0};
    if (screen != DIAL_QUESTION && screen != DIAL_VOICE) {
        dial->voice = (dial_voice_t){0};
    }
    screen_move_buttons(dial);
    screen_new_view(dial);
}

void screen_show_tile(dial_t *dial) {
    if (dial->voice.phase == DIAL_VOICE_ROUTING) {
        voice_resume(dial);
    } else {
        screen_show(dial, dial->focus == DIAL_NONE ? DIAL_OVERVIEW : DIAL_AGENT);
    }
}

void screen_focus(dial_t *dial, int index) {
    if (dial->focus != index) {
        dial->focus = index;
        screen_move_buttons(dial);
        screen_new_view(dial);
    }
}

bool screen_shows(const dial_t *dial, int index) {
    dial_screen_t screen = dial->screen;
    bool about_focus = screen == DIAL_AGENT || dial_shows_pages(dial) || screen == DIAL_CONFIRM ||
                       (screen == DIAL_VOICE && dial->voice.target != DIAL_NONE);
    return about_focus && index != DIAL_NONE && index == dial->focus;
}

void screen_move_buttons(dial_t *dial) {
    dial->buttons_since = dial->now;
    dial->button_page = 0;
}

void screen_scroll(dial_t *dial, int pixels) {
    int32_t scroll = dial->scroll + pixels;
    scroll = scroll < dial->extent.scroll_max ? scroll : dial->extent.scroll_max;
    dial->scroll = scroll > 0 ? scroll : 0;
}

void dial_toast(dial_t *dial, span_t text) {
    utf8_copy(dial->toast, sizeof dial->toast, text);
    dial->toast_since = dial->now;
    dial->notice.shown = false; // The hub may be saying that the answer came too late.
    dial->effects.toasted = true;
}

void screen_wake(dial_t *dial) {
    dial->active_at = dial->now;
    if (!dial->awake) {
        dial->awake = true;
        approval_restart_guard(dial);
    }
}

void screen_wake_to_inbox(dial_t *dial) {
    if (!dial->awake) {
        screen_show(dial, DIAL_INBOX);
        dial->scroll = 0;
    }
    screen_wake(dial);
}
