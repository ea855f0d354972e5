// From a hub's message to the rule that it triggers.
#include "internal.h"

// Those from MESSAGE_TRANSCRIPT on name a session.
typedef enum {
    MESSAGE_WELCOME,
    MESSAGE_ROSTER_BEGIN,
    MESSAGE_ROSTER_END,
    MESSAGE_ROWS,
    MESSAGE_VOICE_ERROR,
    MESSAGE_TOAST,
    MESSAGE_OVERVIEW,
    MESSAGE_TRANSCRIPT,
    MESSAGE_AGENT,
    MESSAGE_STATE,
    MESSAGE_GONE,
    MESSAGE_FOCUS,
    MESSAGE_STARTED,
    MESSAGE_DONE,
    MESSAGE_ERROR,
    MESSAGE_SUMMARY,
    MESSAGE_QUESTION,
    MESSAGE_WAITING,
    MESSAGE_CLOSE,
    MESSAGE_PART,
    MESSAGE_TEXT_PART,
    MESSAGE_SEEN,
    MESSAGE_OTHER,
} message_type_t;

static message_type_t type_of(span_t t) {
    static const char *const names[MESSAGE_OTHER] = {
        [MESSAGE_WELCOME] = "welcome",
        [MESSAGE_ROSTER_BEGIN] = "agents.begin",
        [MESSAGE_ROSTER_END] = "agents.end",
        [MESSAGE_ROWS] = "notif.replace",
        [MESSAGE_VOICE_ERROR] = "voice.error",
        [MESSAGE_TOAST] = "toast",
        [MESSAGE_OVERVIEW] = "overview",
        [MESSAGE_AGENT] = "agent",
        [MESSAGE_STATE] = "agent.state",
        [MESSAGE_GONE] = "agent.gone",
        [MESSAGE_FOCUS] = "focus",
        [MESSAGE_STARTED] = "turn.started",
        [MESSAGE_DONE] = "turn.done",
        [MESSAGE_ERROR] = "turn.error",
        [MESSAGE_SUMMARY] = "summary",
        [MESSAGE_QUESTION] = "question",
        [MESSAGE_WAITING] = "waiting",
        [MESSAGE_CLOSE] = "question.close",
        [MESSAGE_PART] = "card.part",
        [MESSAGE_TEXT_PART] = "text.part",
        [MESSAGE_SEEN] = "notif.seen",
        [MESSAGE_TRANSCRIPT] = "voice.transcript",
    };
    int type = 0;
    while (type < MESSAGE_OTHER && !span_is(t, names[type])) {
        type++;
    }
    return (message_type_t)type;
}

bool dial_is_id(span_t id) {
    for (size_t i = 0; i < id.size; i++) {
        if (id.bytes[i] < ' ' || id.bytes[i] > '~') {
            return false;
        }
    }
    return id.size >= 1 && id.size <= LIMIT_ID_BYTES;
}

static dial_receipt_t receive_for_session(dial_t *dial, message_type_t type, int index, const message_t *message) {
    dial_session_t *session = &dial->sessions[index];
    switch (type) {
    case MESSAGE_STATE:
        turn_restore(dial, index, message);
        break;
    case MESSAGE_GONE:
        session_remove(dial, index);
        break;
    case MESSAGE_FOCUS:
        if (dial->screen == DIAL_OVERVIEW || dial->screen == DIAL_AGENT) {
            screen_focus(dial, index);
        }
        break;
    case MESSAGE_STARTED:
        turn_start(dial, index, message->text);
        break;
    case MESSAGE_DONE:
        turn_finish(dial, index, message);
        break;
    case MESSAGE_ERROR:
        turn_end(dial, index, DIAL_OUTCOME_FAILED);
        dial_toast(dial, message->message.size > 0 ? message->message : span_of("The turn failed"));
        break;
    case MESSAGE_SUMMARY:
        turn_summarize(dial, index, message);
        break;
    case MESSAGE_QUESTION:
        return dial_is_id(message->request_id) && request_arrive(dial, index, message) ? DIAL_ACCEPTED : DIAL_REFUSED;
    case MESSAGE_WAITING:
        request_wait(dial, index, message);
        break;
    case MESSAGE_CLOSE:
        if (message->request_id.size == 0 || span_is(message->request_id, session->request.id)) {
            request_withdraw(dial, index, message->reason);
        }
        break;
    case MESSAGE_TEXT_PART:
        reader_add_part(dial, index, message);
        break;
    case MESSAGE_PART:
        request_add_part(dial, index, message);
        break;
    default:
        row_clear_done(session);
        break;
    }
    return DIAL_ACCEPTED;
}

static void receive_for_source(dial_t *dial, message_type_t type, uint8_t source, const message_t *message) {
    switch (type) {
    case MESSAGE_ROSTER_BEGIN:
        session_begin_roster(dial, source);
        break;
    case MESSAGE_ROSTER_END:
        session_end_roster(dial, source, message->total);
        break;
    case MESSAGE_ROWS:
        row_replace_done(dial, source, message);
        break;
    case MESSAGE_VOICE_ERROR:
        if (dial->voice.phase == DIAL_VOICE_ROUTING && source == dial->voice_hub) {
            voice_close(dial);
            dial_toast(dial, message->message);
        }
        break;
    case MESSAGE_OVERVIEW:
        overview_update(dial, source, message);
        break;
    case MESSAGE_TRANSCRIPT:
        if (source == dial->voice_hub) {
            voice_transcribed(dial, source, message);
        }
        break;
    case MESSAGE_TOAST:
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
    dial_note_alive(dial, source);
    return DIAL_ACCEPTED;
}

void dial_note_alive(dial_t *dial, uint8_t source) {
    dial->sources[source].heard_at = dial->now;
}

dial_receipt_t dial_receive(dial_t *dial, uint8_t source, const message_t *message) {
    message_type_t type = type_of(message->t);
    if (type == MESSAGE_OTHER) {
        return DIAL_UNKNOWN;
    }
    if (type == MESSAGE_WELCOME) {
        return receive_welcome(dial, source, message);
    }
    if (type >= MESSAGE_TRANSCRIPT && !dial_is_id(message->id)) {
        return DIAL_REFUSED;
    }
    if (!dial->sources[source].connected) {
        return DIAL_ACCEPTED;
    }
    if (type <= MESSAGE_AGENT) {
        receive_for_source(dial, type, source, message);
        return DIAL_ACCEPTED;
    }
    int index = dial_find(dial, source, message->id);
    return index == DIAL_NONE ? DIAL_ACCEPTED : receive_for_session(dial, type, index, message);
}
