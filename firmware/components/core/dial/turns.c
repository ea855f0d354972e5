// A session's turn: working, idle, and the recap that it leaves.
#include "internal.h"

static void set_working(dial_t *dial, dial_session_t *session, span_t activity) {
    if (!session->working) {
        session->working = true;
        session->turn_began = dial->now;
    }
    utf8_copy(session->activity, sizeof session->activity, activity);
}

void turn_start(dial_t *dial, int index, span_t activity) {
    set_working(dial, &dial->sessions[index], activity);
    if (screen_shows(dial, index)) {
        dial_stop_routing(dial);
    }
}

void turn_end(dial_session_t *session) {
    session->working = false;
    session->stopping = false;
    session->activity[0] = '\0';
}

void turn_summarize(dial_t *dial, int index, const message_t *message) {
    dial_session_t *session = &dial->sessions[index];
    turn_end(session);
    utf8_copy(session->recap, sizeof session->recap, message->text);
    effect_sound(dial, SOUND_DONE);

    bool watched = dial->awake && dial->screen == DIAL_AGENT && dial->focus == index;
    if (!message->quiet && !watched && session->row != DIAL_ROW_QUESTION) {
        row_file(dial, session, DIAL_ROW_DONE);
    } else if (watched && session->row == DIAL_ROW_NONE) {
        session->seen = true;
    }
    if (!dial->awake) {
        screen_show(dial, DIAL_INBOX);
        dial->scroll = 0;
    }
    screen_wake(dial);
}

void turn_restore(dial_t *dial, int index, const message_t *message) {
    dial_session_t *session = &dial->sessions[index];
    if (message->working) {
        set_working(dial, session, message->text);
        session->turn_began = dial->now - (uint32_t)message->elapsed;
    } else {
        turn_end(session);
    }
    session->seen = session->seen && span_is(message->recap, session->recap);
    utf8_copy(session->recap, sizeof session->recap, message->recap);
    if (!message->asking) {
        request_close(dial, index);
    }
}
