// The messages and sounds that the reducer produces. The app carries these out after every call.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "contract_limits.h"

// Each is a message of docs/contributing/device-link.md. Scenarios can expect those up to EFFECT_VOICE_ABORT.
typedef enum {
    EFFECT_FOCUS,
    EFFECT_OPEN_QUESTION,
    EFFECT_OPEN_ROW,
    EFFECT_ANSWER, // its argument is 1 if a denial should stop the turn too
    EFFECT_STOP,
    EFFECT_VOICE_BEGIN, // its argument is 1 if the words are a reply to the request
    EFFECT_VOICE_END,
    EFFECT_VOICE_SEND,
    EFFECT_VOICE_ABORT, // its argument is 1 if the recording ran to its limit
    EFFECT_CARD_GET,
    EFFECT_CARD_TOUCH,
    EFFECT_TEXT_GET, // its argument is the sheet
    EFFECT_LIST,
    EFFECT_SHOW_TERMINAL,
    EFFECT_PROMPT, // its argument is 0 for the draft, or one more than a reply's index
} effect_kind_t;

typedef enum { DECISION_ALLOW, DECISION_ALWAYS, DECISION_DENY, DECISION_TERMINAL, DECISION_PICK } decision_t;

typedef enum { SOUND_NONE, SOUND_DONE, SOUND_QUESTION } sound_t;

typedef struct {
    effect_kind_t kind;
    uint8_t source;
    uint8_t argument;
    char id[LIMIT_ID_BYTES + 1]; // empty if it is about no session
    char request_id[LIMIT_ID_BYTES + 1];
    uint8_t questions; // how many an answer covers
    uint8_t written;   // bit n says that dial_card_words of n go with it
    uint32_t crc;
    uint16_t offset;
    uint16_t words_sum; // of those words, since an answer may wait for its hub while another card opens
    decision_t decision;
    uint8_t picks[LIMIT_QUESTIONS];
} effect_t;

// No call into the reducer sends more than three messages.
#define EFFECTS_MAX 4

typedef struct {
    effect_t messages[EFFECTS_MAX];
    uint8_t count;
    sound_t sound; // before mute and the rate limit
    bool toasted;
} effects_t;

static inline bool effect_is_voice(effect_kind_t kind) {
    return kind >= EFFECT_VOICE_BEGIN && kind <= EFFECT_VOICE_ABORT;
}
