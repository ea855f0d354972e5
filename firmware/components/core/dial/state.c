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

bool dial_may_be_covered(const dial_t *dial) {
    bool waits = dial->screen == DIAL_QUESTION || dial->screen == DIAL_CONFIRM || dial->screen == DIAL_VOICE;
    return !waits && dial->calibration.stage == CALIBRATION_OFF;
}

const dial_session_t *dial_draft_target(const dial_t *dial) {
    int index = dial_find(dial, dial->draft.source, span_of(dial->draft.id));
    return index == DIAL_NONE ? NULL : &dial->sessions[index];
}

uint32_t dial_transcript_ms(const dial_t *dial) {
    return LIMIT_TRANSCRIPT_MS + LIMIT_TRANSCRIPT_CHAR_MS * (uint32_t)utf8_count(span_of(dial->voice.transcript));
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

uint32_t dial_revs(const dial_t *dial, uint8_t source) {
    uint32_t sum = 0;
    for (int i = 0; i < dial->count; i++) {
        sum += dial->sessions[i].source == source ? dial->sessions[i].rev : 0;
    }
    return sum;
}
