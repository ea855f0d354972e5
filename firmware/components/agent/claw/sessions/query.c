// The dial's side of the agent's queries.
#include <string.h>

#include "internal.h"
#include "runtime/queue.h"

// Sixteen of these share one tool result.
#define EXCERPT_BYTES 160
// A snapshot from the hub restates when a turn began, to the second.
#define SAME_TURN_MS 2000

static void write_session(sink_t sink, const dial_t *dial, const dial_session_t *session, bool texts) {
    sink_print(sink, "%s (%s): %s", session->name, session->harness, history_state_of(session));
    sink_print(sink, "%s", session->row == DIAL_ROW_DONE ? ", not yet seen" : "");
    if (session->working) {
        sink_print(sink, ", %u s into its turn", (unsigned)((dial->now - session->turn_began) / 1000));
    }
    const char *line = session->working ? session->activity : session->recap;
    char excerpt[EXCERPT_BYTES];
    utf8_copy(excerpt, sizeof excerpt, span_of(dial_is_waiting(session) ? session->request.preview : line));
    if (texts && excerpt[0] != '\0') {
        sink_print(sink, ": %s", excerpt);
    }
    sink_print(sink, "\n");
}

// The most urgent come first, in case the list is cut.
static void write_sessions(const dial_t *dial, bool texts, sink_t out) {
    int others = 0;
    for (int state = DIAL_STATE_WAITING; state <= DIAL_STATE_IDLE; state++) {
        for (const dial_session_t *session = dial->sessions; session < dial->sessions + dial->count; session++) {
            if (session->source != DIAL_SOURCE_RESIDENT && (int)dial_state_of(session) == state) {
                write_session(out, dial, session, texts);
                others++;
            }
        }
    }
    int hidden = dial_tally(dial).sessions - dial->count;
    if (hidden > 0) {
        sink_print(out, "%d more have no room on the dial.\n", hidden);
    } else if (others == 0) {
        sink_print(out, "The dial shows no other session.\n");
    }
}

static int find_named(const dial_t *dial, const char *name, sink_t why) {
    int found = DIAL_NONE;
    for (int i = 0; i < dial->count; i++) {
        if (dial->sessions[i].source == DIAL_SOURCE_RESIDENT || strcmp(dial->sessions[i].name, name) != 0) {
            continue;
        }
        if (found != DIAL_NONE) {
            sink_print(why, "Two sessions are called %s. The user must choose one on the dial.", name);
            return DIAL_NONE;
        }
        found = i;
    }
    if (found == DIAL_NONE) {
        sink_print(why, "No session is called %s. The name is what comes before the bracket:\n", name);
        write_sessions(dial, false, why);
    }
    return found;
}

// Returns NULL, or why not. Text that came during a request could be taken for its answer.
static const char *obstacle_to(const dial_session_t *session, bool stop) {
    if (dial_is_waiting(session)) {
        return "waits for the user, who alone can answer it";
    }
    if (stop && !session->working) {
        return "is not working";
    }
    return (session->caps & (stop ? DIAL_CAN_STOP : DIAL_CAN_PROMPT)) != 0 ? NULL : "does not take that from the dial";
}

// Returns the session to act on now, or DIAL_NONE. Any obstacle goes to why.
static int check_target(claw_query_t *query, const dial_t *dial, sink_t why) {
    bool finds = query->kind == CLAW_QUERY_MAY_PROMPT || query->kind == CLAW_QUERY_MAY_STOP;
    int index = finds ? find_named(dial, query->text, why) : dial_find(dial, query->source, span_of(query->id));
    if (index == DIAL_NONE) {
        sink_print(why, "%s", finds ? "" : "That session has left, so nothing was done.");
        return DIAL_NONE;
    }
    const dial_session_t *session = &dial->sessions[index];
    const char *obstacle = obstacle_to(session, query->kind == CLAW_QUERY_MAY_STOP || query->kind == CLAW_QUERY_STOP);
    if (obstacle == NULL && query->kind == CLAW_QUERY_STOP &&
        session->turn_began - query->turn_began + SAME_TURN_MS > 2 * SAME_TURN_MS) {
        obstacle = "has begun another turn";
    }
    if (obstacle != NULL) {
        sink_print(why, "%s %s, so nothing was done.", session->name, obstacle);
        return DIAL_NONE;
    }
    memcpy(query->id, session->id, sizeof query->id);
    query->source = session->source;
    query->turn_began = session->turn_began;
    return finds ? DIAL_NONE : index;
}

void query_serve(claw_t *claw, app_t *app) {
    claw_query_t *query = &claw_state(claw)->query;
    claw_lock(claw);
    claw_query_kind_t kind = query->kind;
    if (kind == CLAW_QUERY_NONE) {
        claw_unlock(claw);
        return;
    }
    char prompt[LIMIT_TYPED_BYTES + 1];
    int index = DIAL_NONE;
    text_buffer_t answer = text_buffer(claw->card, LIMIT_CARD_BYTES);
    if (kind == CLAW_QUERY_LIST) {
        write_sessions(&app->dial, query->texts, text_buffer_sink(&answer));
    } else {
        index = check_target(query, &app->dial, text_buffer_sink(&answer));
        utf8_copy(prompt, sizeof prompt, span_of(query->text));
    }
    if (query->minutes > 0) {
        history_write(&claw_state(claw)->history, &app->dial, query->minutes, text_buffer_sink(&answer));
    }
    query->kind = CLAW_QUERY_NONE;
    claw_unlock(claw);

    // These carry out effects, some of which may be the agent's own and take the lock.
    if (index != DIAL_NONE && kind == CLAW_QUERY_STOP) {
        app_stop_turn(app, index);
    } else if (index != DIAL_NONE) {
        app_send_prompt(app, index, span_of(prompt));
    }
    claw->port.wake(claw->port.context);
}
