// From a hub's message to the rule that it triggers.
#include "reducer.h"

// Those from HEARD_AGENT on name a session.
typedef enum {
    HEARD_WELCOME,
    HEARD_ROSTER_BEGIN,
    HEARD_ROSTER_END,
    HEARD_ROWS,
    HEARD_VOICE_ERROR,
    HEARD_TOAST,
    HEARD_AGENT,
    HEARD_STATE,
    HEARD_GONE,
    HEARD_FOCUS,
    HEARD_STARTED,
    HEARD_DONE,
    HEARD_ERROR,
    HEARD_SUMMARY,
    HEARD_QUESTION,
    HEARD_CLOSE,
    HEARD_PART,
    HEARD_SEEN,
    HEARD_TRANSCRIPT,
    HEARD_OTHER,
} heard_t;

static heard_t recognise(span_t t) {
    static const char *const names[HEARD_OTHER] = {
        [HEARD_WELCOME] = "welcome",
        [HEARD_ROSTER_BEGIN] = "agents.begin",
        [HEARD_ROSTER_END] = "agents.end",
        [HEARD_ROWS] = "notif.replace",
        [HEARD_VOICE_ERROR] = "voice.error",
        [HEARD_TOAST] = "toast",
        [HEARD_AGENT] = "agent",
        [HEARD_STATE] = "agent.state",
        [HEARD_GONE] = "agent.gone",
        [HEARD_FOCUS] = "focus",
        [HEARD_STARTED] = "turn.started",
        [HEARD_DONE] = "turn.done",
        [HEARD_ERROR] = "turn.error",
        [HEARD_SUMMARY] = "summary",
        [HEARD_QUESTION] = "question",
        [HEARD_CLOSE] = "question.close",
        [HEARD_PART] = "card.part",
        [HEARD_SEEN] = "notif.seen",
        [HEARD_TRANSCRIPT] = "voice.transcript",
    };
    int heard = 0;
    while (heard < HEARD_OTHER && !span_is(t, names[heard])) {
        heard++;
    }
    return (heard_t)heard;
}

bool dial_is_id(span_t id) {
    for (size_t i = 0; i < id.size; i++) {
        if (id.bytes[i] < ' ' || id.bytes[i] > '~') {
            return false;
        }
    }
    return id.size >= 1 && id.size <= LIMIT_ID_BYTES;
}

static dial_receipt_t receive_for_session(dial_t *dial, heard_t heard, int index, const message_t *message) {
    dial_session_t *session = &dial->sessions[index];
    switch (heard) {
    case HEARD_STATE:
        turn_restore(dial, index, message);
        break;
    case HEARD_GONE:
        session_remove(dial, index);
        break;
    case HEARD_FOCUS:
        if (dial->screen == DIAL_OVERVIEW || dial->screen == DIAL_AGENT) {
            screen_focus(dial, index);
        }
        break;
    case HEARD_STARTED:
        turn_start(dial, index, message->text);
        break;
    case HEARD_DONE:
        turn_end(session);
        break;
    case HEARD_ERROR:
        turn_end(session);
        dial_toast(dial, message->message.size > 0 ? message->message : span_of("The turn failed"));
        break;
    case HEARD_SUMMARY:
        turn_summarize(dial, index, message);
        break;
    case HEARD_QUESTION:
        return dial_is_id(message->request_id) && request_arrive(dial, index, message) ? DIAL_TAKEN : DIAL_REFUSED;
    case HEARD_CLOSE:
        if (message->request_id.size == 0 || span_is(message->request_id, session->request.id)) {
            request_close(dial, index);
        }
        break;
    case HEARD_PART:
        request_take_part(dial, index, message);
        break;
    case HEARD_SEEN:
        row_clear_done(session);
        break;
    default:
        voice_transcribed(dial, index, message->text);
        break;
    }
    return DIAL_TAKEN;
}

static void receive_for_source(dial_t *dial, heard_t heard, uint8_t source, const message_t *message) {
    switch (heard) {
    case HEARD_ROSTER_BEGIN:
        session_begin_roster(dial, source);
        break;
    case HEARD_ROSTER_END:
        session_end_roster(dial, source, message->total);
        break;
    case HEARD_ROWS:
        row_replace_done(dial, source, message);
        break;
    case HEARD_VOICE_ERROR:
        if (dial->voice.phase == DIAL_VOICE_ROUTING) {
            dial_stop_routing(dial);
            dial_toast(dial, message->message);
        }
        break;
    case HEARD_TOAST:
        dial_toast(dial, message->text);
        break;
    default:
        session_announce(dial, source, message);
        break;
    }
}

static dial_receipt_t receive_welcome(dial_t *dial, uint8_t source, const message_t *message) {
    if (message->proto != LIMIT_PROTO || !span_is(message->app, "agent-dial")) {
        return DIAL_REFUSED;
    }
    dial->sources[source].connected = true;
    dial_hear(dial, source);
    return DIAL_TAKEN;
}

void dial_hear(dial_t *dial, uint8_t source) {
    dial->sources[source].heard_at = dial->now;
}

dial_receipt_t dial_receive(dial_t *dial, uint8_t source, const message_t *message) {
    heard_t heard = recognise(message->t);
    if (heard == HEARD_OTHER) {
        return DIAL_UNKNOWN;
    }
    if (heard == HEARD_WELCOME) {
        return receive_welcome(dial, source, message);
    }
    if (heard >= HEARD_AGENT && !dial_is_id(message->id)) {
        return DIAL_REFUSED;
    }
    if (!dial->sources[source].connected) {
        return DIAL_TAKEN;
    }
    if (heard <= HEARD_AGENT) {
        receive_for_source(dial, heard, source, message);
        return DIAL_TAKEN;
    }
    int index = dial_find(dial, source, message->id);
    return index == DIAL_NONE ? DIAL_TAKEN : receive_for_session(dial, heard, index, message);
}
