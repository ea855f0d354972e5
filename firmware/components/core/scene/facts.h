// What both layouts say about the state, apart from where they put it.
#pragma once

#include "draw.h"
#include "phrase.h"

#define FACT_VERB_MS 6000u

// Which of several pages or questions is on screen, counted from zero.
typedef struct {
    uint32_t index, count;
} position_t;

// Words in a colour.
typedef struct {
    phrase_t words;
    uint32_t color;
} label_t;

typedef enum { BATTERY_FULL, BATTERY_HALF, BATTERY_LOW, BATTERY_CHARGING } battery_level_t;

uint32_t fact_color(dial_state_t state);
battery_level_t fact_battery(const dial_device_t *device);
const char *fact_language(const dial_t *dial);

// Returns "claude · main": the harness, and the branch if it is known.
phrase_t fact_origin(const dial_session_t *session);

// Returns "Waiting for you", or how the turn ended, or nothing.
label_t fact_headline(const dial_session_t *session);

// Returns what became of the last card, for a moment after it. It names the session unless its tile is up.
label_t fact_notice(const dial_t *dial);

// Returns as many of a session's known figures as fit in a width. The context comes last if a rim shows it too.
phrase_t fact_meters(const dial_session_t *session, scene_font_t font, int width, bool has_rim);

// Returns the notice, or else the plan's quota, and asks for the frame in which its reset time changes.
label_t fact_quota(canvas_t *canvas);

// Returns the verb for a session's turn, or its progress if it reports that, and asks for the frame in which the verb
// or the elapsed time changes.
phrase_t fact_verb(canvas_t *canvas, const dial_session_t *session);
phrase_t fact_elapsed(uint32_t ms);

// Returns a row's state and age, such as "failed 4m", and asks for the frame in which it changes.
phrase_t fact_row_age(canvas_t *canvas, const dial_session_t *session);
span_t fact_row_text(const dial_session_t *session);

// Returns "2/3" after a prefix, or nothing if there is only one.
phrase_t fact_position(const char *prefix, position_t position);

// In card_facts.c.

// Returns which of several questions, or of a long answer's parts, is on screen, after a gap.
phrase_t fact_card_part(const dial_t *dial);

// Returns how many requests wait behind the card, after a gap.
phrase_t fact_card_queue(const dial_t *dial);

// Returns what to do about a card that has only a title, or NULL for any other.
const char *fact_card_advice(const dial_t *dial);

// Returns what stands in the place of Allow, or NULL.
const char *fact_why_not_allowed(const dial_t *dial);
