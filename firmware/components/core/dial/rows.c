// The inbox's rows: at most one a session.
#include "internal.h"

// What blocks comes first, the oldest first. Then come failures, questions and recaps, each the newest first.
static bool comes_before(const dial_t *dial, const dial_session_t *a, const dial_session_t *b) {
    if (dial_state_of(a) != dial_state_of(b)) {
        return dial_state_of(a) < dial_state_of(b);
    }
    if (!dial_is_waiting(a)) {
        return a->row_order > b->row_order;
    }
    return a->row_filed != b->row_filed ? dial->now - a->row_filed > dial->now - b->row_filed
                                        : a->row_order < b->row_order;
}

int dial_rows(const dial_t *dial, uint8_t rows[LIMIT_SESSIONS]) {
    int count = 0;
    for (int i = 0; i < dial->count; i++) {
        if (dial->sessions[i].row == DIAL_ROW_NONE) {
            continue;
        }
        int at = count++;
        for (; at > 0 && comes_before(dial, &dial->sessions[i], &dial->sessions[rows[at - 1]]); at--) {
            rows[at] = rows[at - 1];
        }
        rows[at] = (uint8_t)i;
    }
    return count;
}

void row_file(dial_t *dial, dial_session_t *session, dial_row_t row) {
    session->row = (uint8_t)row;
    session->seen = false;
    session->row_filed = dial->now;
    session->row_order = ++dial->rows_filed;
}

void row_clear_done(dial_session_t *session) {
    if (session->row == DIAL_ROW_DONE) {
        session->row = DIAL_ROW_NONE;
    }
    session->seen = false;
}

void row_visit(dial_session_t *session) {
    if (session->row == DIAL_ROW_DONE) {
        session->row = DIAL_ROW_NONE;
        session->seen = true;
    }
}

void row_replace_done(dial_t *dial, uint8_t source, const message_t *message) {
    // A row that is there already keeps its place, so that a resync shuffles nothing.
    bool named[LIMIT_SESSIONS] = {0};
    for (size_t i = 0; i < message->row_count; i++) {
        int index =
            dial_find(dial, source, (span_t){message->payload + message->rows[i].id_at, message->rows[i].id_size});
        if (index == DIAL_NONE) {
            continue;
        }
        named[index] = true;
        dial_session_t *session = &dial->sessions[index];
        if (session->row == DIAL_ROW_NONE && !session->seen) {
            row_file(dial, session, DIAL_ROW_DONE);
            session->row_filed -= message->rows[i].age;
        }
    }
    for (int i = 0; i < dial->count; i++) {
        if (dial->sessions[i].source == source && !named[i]) {
            row_clear_done(&dial->sessions[i]);
        }
    }
}

void row_open(dial_t *dial, int index) {
    if (index >= dial->count || dial->sessions[index].row == DIAL_ROW_NONE) {
        return;
    }
    dial_session_t *session = &dial->sessions[index];
    effect_send(dial, EFFECT_OPEN_ROW, session);
    screen_focus(dial, index);
    if (dial_is_asking(session)) {
        request_open(dial);
    } else {
        row_visit(session);
        screen_show_tile(dial);
    }
}
