// Questions about the state, which change nothing.
#include <string.h>

#include "crc.h"
#include "internal.h"

const dial_session_t *dial_focused(const dial_t *dial) {
    return dial->focus == DIAL_NONE ? NULL : &dial->sessions[dial->focus];
}

bool dial_is_asking(const dial_session_t *session) {
    return session->request.id[0] != '\0';
}

bool dial_is_waiting(const dial_session_t *session) {
    return dial_is_asking(session) || session->request.at_terminal;
}

bool dial_is_urgent(const dial_session_t *session) {
    return session->outcome == DIAL_OUTCOME_FAILED || session->outcome == DIAL_OUTCOME_QUESTION;
}

dial_state_t dial_state_of(const dial_session_t *session) {
    if (dial_is_waiting(session)) {
        return DIAL_STATE_WAITING;
    }
    if (session->outcome == DIAL_OUTCOME_FAILED) {
        return DIAL_STATE_FAILED;
    }
    if (session->outcome == DIAL_OUTCOME_QUESTION) {
        return DIAL_STATE_QUESTION;
    }
    if (session->working) {
        return DIAL_STATE_WORKING;
    }
    return session->row == DIAL_ROW_DONE ? DIAL_STATE_FINISHED : DIAL_STATE_IDLE;
}

dial_tally_t dial_tally(const dial_t *dial) {
    dial_tally_t tally = {.sessions = (uint16_t)dial->count};
    for (const dial_session_t *session = dial->sessions; session < dial->sessions + dial->count; session++) {
        dial_state_t state = dial_state_of(session);
        if (state != DIAL_STATE_IDLE) {
            tally.in[state]++;
        }
        tally.requests = (uint16_t)(tally.requests + (state == DIAL_STATE_WAITING ? 1 + session->request.more : 0));
    }
    for (const dial_source_t *source = dial->sources; source < dial->sources + DIAL_SOURCES; source++) {
        tally.sessions = (uint16_t)(tally.sessions + source->hidden.sessions);
        tally.requests = (uint16_t)(tally.requests + source->hidden.requests);
        for (int state = 0; state < DIAL_STATE_IDLE; state++) {
            tally.in[state] = (uint16_t)(tally.in[state] + source->hidden.in[state]);
        }
    }
    return tally;
}

bool dial_is_connected(const dial_t *dial) {
    for (int source = 0; source < DIAL_SOURCES; source++) {
        if (dial->sources[source].connected) {
            return true;
        }
    }
    return false;
}

bool dial_is_wifi(uint8_t source) {
    return source >= DIAL_SOURCE_WIFI && source < DIAL_SOURCE_RESIDENT;
}

int dial_find(const dial_t *dial, uint8_t source, span_t id) {
    for (int i = 0; i < dial->count; i++) {
        if (dial->sessions[i].source == source && span_is(id, dial->sessions[i].id)) {
            return i;
        }
    }
    return DIAL_NONE;
}

span_t dial_card_text(const dial_t *dial) {
    return (span_t){dial->card.text, dial->card.ready ? dial->card.size : 0};
}

bool dial_shows_pages(const dial_t *dial) {
    return dial->screen == DIAL_QUESTION || dial->screen == DIAL_ANSWER;
}

bool dial_may_be_covered(const dial_t *dial) {
    bool waits = dial->screen == DIAL_QUESTION || dial->screen == DIAL_CONFIRM || dial->screen == DIAL_VOICE;
    return !waits && dial->calibration.stage == CALIBRATION_OFF;
}

const dial_session_t *dial_draft_target(const dial_t *dial) {
    int index = dial_find(dial, dial->draft.source, span_of(dial->draft.id));
    return index == DIAL_NONE ? NULL : &dial->sessions[index];
}

bool dial_is_guarded(const dial_t *dial) {
    return dial->guarded && dial->screen != DIAL_QUESTION;
}

const dial_session_t *dial_voice_target(const dial_t *dial) {
    bool known = dial->voice.phase != DIAL_VOICE_OFF && dial->voice.target != DIAL_NONE;
    return known ? &dial->sessions[dial->voice.target] : NULL;
}

int dial_other_requests(const dial_t *dial) {
    int count = 0;
    for (int i = 0; i < dial->count; i++) {
        if (dial_is_asking(&dial->sessions[i]) && (i != dial->focus || dial->screen != DIAL_AGENT)) {
            count += 1 + dial->sessions[i].request.more;
        }
    }
    return count;
}

span_t dial_reply(const dial_t *dial, int index) {
    if (index < 2) {
        return span_of(index == 0 ? "Yes" : "Continue");
    }
    const char *line = dial->overview.replies;
    for (; index > 2 && *line != '\0'; line++) {
        index -= *line == '\n';
    }
    return (span_t){line, strcspn(line, "\n")};
}

bool dial_takes_replies(const dial_session_t *session) {
    return (session->caps & DIAL_CAN_PROMPT) != 0 && !session->working && !dial_is_waiting(session) &&
           session->outcome != DIAL_OUTCOME_STOPPING;
}

const char *dial_language_code(uint8_t language) {
    static const char *const codes[DIAL_LANGUAGES] = {"en", "vi", "es", "fr", "ja", "it"};
    return codes[language % DIAL_LANGUAGES];
}

static uint32_t session_digest(const dial_session_t *session) {
    const char caps[] = {(char)('A' + session->caps), '\0'};
    const char *const fields[] = {
        session->id,       session->name,  session->harness,    caps, session->working ? "1" : "0",
        session->activity, session->recap, session->request.id,
    };
    uint32_t crc = CRC32_START;
    for (size_t i = 0; i < sizeof fields / sizeof fields[0]; i++) {
        crc = crc32_update(crc, fields[i], strlen(fields[i]) + 1);
    }
    return crc;
}

uint32_t dial_digest(const dial_t *dial, uint8_t source) {
    uint32_t sum = 0;
    for (int i = 0; i < dial->count; i++) {
        if (dial->sessions[i].source == source) {
            sum += session_digest(&dial->sessions[i]);
        }
    }
    return sum;
}

static uint32_t session_revs(const dial_session_t *session) {
    const char *outcome = dial_outcome_name((dial_outcome_t)session->outcome);
    const char *waits_for = session->request.preview;
    uint32_t sum = session->rev + crc32_update(CRC32_START, outcome, strlen(outcome));
    return sum + (session->request.at_terminal ? crc32_update(CRC32_START, waits_for, strlen(waits_for) + 1) : 0);
}

uint32_t dial_revs(const dial_t *dial, uint8_t source) {
    uint32_t sum = dial->sources[source].rev;
    for (int i = 0; i < dial->count; i++) {
        sum += dial->sessions[i].source == source ? session_revs(&dial->sessions[i]) : 0;
    }
    return sum;
}
