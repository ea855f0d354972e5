// A session's turn: working, idle, and the recap and outcome that it leaves.
#include "internal.h"

static const char *const outcome_names[] = {
    [DIAL_OUTCOME_NONE] = "",         [DIAL_OUTCOME_DONE] = "done",       [DIAL_OUTCOME_QUESTION] = "question",
    [DIAL_OUTCOME_FAILED] = "failed", [DIAL_OUTCOME_STOPPED] = "stopped", [DIAL_OUTCOME_STOPPING] = "stopping",
};

const char *dial_outcome_name(dial_outcome_t outcome) {
    return outcome_names[outcome];
}

static dial_outcome_t read_outcome(const message_t *message, dial_outcome_t otherwise) {
    for (int outcome = DIAL_OUTCOME_DONE; outcome <= DIAL_OUTCOME_STOPPING; outcome++) {
        if (span_is(message->outcome, outcome_names[outcome])) {
            return (dial_outcome_t)outcome;
        }
    }
    return otherwise;
}

// The stop confirmation is about one turn, and must not be left up to stop the next.
static void close_confirmation(dial_t *dial, int index) {
    if (dial->screen == DIAL_CONFIRM && dial->focus == index) {
        screen_show_tile(dial);
    }
}

static void set_working(dial_t *dial, dial_session_t *session, span_t activity) {
    if (!session->working) {
        session->working = true;
        session->turn_began = dial->now;
        session->outcome = DIAL_OUTCOME_NONE;
        session->recap[0] = '\0';
        row_clear_done(session);
    }
    utf8_copy(session->activity, sizeof session->activity, activity);
}

void turn_start(dial_t *dial, int index, span_t activity) {
    set_working(dial, &dial->sessions[index], activity);
    if (dial->voice.heard && dial->voice.target == index) {
        dial_stop_routing(dial);
    }
}

void turn_end(dial_t *dial, int index, dial_outcome_t outcome) {
    dial_session_t *session = &dial->sessions[index];
    session->working = false;
    session->stopping = false;
    session->outcome = (uint8_t)outcome;
    session->activity[0] = '\0';
    close_confirmation(dial, index);
    if (index == dial->focus) {
        screen_move_buttons(dial);
    }
}

void turn_finish(dial_t *dial, int index, const message_t *message) {
    dial_outcome_t before = (dial_outcome_t)dial->sessions[index].outcome;
    turn_end(dial, index, read_outcome(message, before == DIAL_OUTCOME_STOPPING ? DIAL_OUTCOME_STOPPED : before));
}

void turn_summarize(dial_t *dial, int index, const message_t *message) {
    dial_session_t *session = &dial->sessions[index];
    turn_end(dial, index, read_outcome(message, DIAL_OUTCOME_DONE));
    utf8_copy(session->recap, sizeof session->recap, message->text);

    // A working tile stays lit with nobody there, so only good news counts as seen for being on it.
    bool urgent = dial_is_urgent(session);
    bool watched = !urgent && dial->awake && dial->screen == DIAL_AGENT && dial->focus == index;
    if ((urgent || !message->quiet) && !watched && session->row != DIAL_ROW_QUESTION) {
        row_file(dial, session, DIAL_ROW_DONE);
    } else if (watched && session->row == DIAL_ROW_NONE) {
        session->seen = true;
    }
    effect_sound(dial, urgent ? SOUND_QUESTION : SOUND_DONE);
    screen_wake_to_inbox(dial);
}

void turn_restore(dial_t *dial, int index, const message_t *message) {
    dial_session_t *session = &dial->sessions[index];
    if (message->working) {
        set_working(dial, session, message->text);
        session->turn_began = dial->now - (uint32_t)message->elapsed;
        if ((uint32_t)message->elapsed <= dial->now - dial->screen_since) {
            close_confirmation(dial, index);
        }
    } else {
        turn_end(dial, index, read_outcome(message, DIAL_OUTCOME_NONE));
    }
    session->seen = session->seen && span_is(message->recap, session->recap);
    utf8_copy(session->recap, sizeof session->recap, message->recap);
    if (!message->asking) {
        request_withdraw(dial, index, span_of(""));
    }
}
