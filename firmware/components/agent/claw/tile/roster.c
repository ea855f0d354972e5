// What the agent may see of the other sessions. It gets no id, and has no way to answer one.
#include "internal.h"

// Sixteen of these share one tool result.
#define EXCERPT_BYTES 160

static const char *state_of(const dial_session_t *session) {
    if (dial_is_asking(session)) {
        return "waiting for the user";
    }
    if (session->working) {
        return "working";
    }
    return session->row == DIAL_ROW_DONE ? "finished, not yet seen" : "idle";
}

static void write_session(sink_t sink, const dial_t *dial, const dial_session_t *session, bool texts) {
    sink_print(sink, "%s (%s): %s", session->name, session->harness, state_of(session));
    if (session->working) {
        sink_print(sink, ", %u s into its turn", (unsigned)((dial->now - session->turn_began) / 1000));
    }
    const char *line = session->working ? session->activity : session->recap;
    char excerpt[EXCERPT_BYTES];
    utf8_copy(excerpt, sizeof excerpt, span_of(dial_is_asking(session) ? session->request.preview : line));
    if (texts && excerpt[0] != '\0') {
        sink_print(sink, ": %s", excerpt);
    }
    sink_print(sink, "\n");
}

bool claw_tile_write_roster(claw_t *claw, const dial_t *dial) {
    if (claw->shared.roster == CLAW_ROSTER_NONE) {
        return false;
    }
    text_buffer_t list = text_buffer(claw->card, LIMIT_CARD_BYTES);
    // Those that ask come first, in case the list is cut.
    for (int pass = 0; pass < 2; pass++) {
        for (const dial_session_t *session = dial->sessions; session < dial->sessions + dial->count; session++) {
            if (session->source != DIAL_SOURCE_RESIDENT && dial_is_asking(session) == (pass == 0)) {
                write_session(text_buffer_sink(&list), dial, session, claw->shared.roster == CLAW_ROSTER_TEXTS);
            }
        }
    }
    if (list.size == 0) {
        sink_print(text_buffer_sink(&list), "The dial shows no other session.\n");
    }
    claw->shared.roster = CLAW_ROSTER_NONE;
    return true;
}
