// The records of a card, as docs/contributing/device-link.md defines them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "utf8.h"

enum {
    CARD_TITLE = 'T',
    CARD_NOTE = 'N',
    CARD_BODY = 'B',
    CARD_FOLDER = 'F',
    CARD_BRANCH = 'G',
    CARD_DIFF = 'D',
    CARD_REASON = 'R',
    CARD_WITHHELD = 'X', // why the request cannot be allowed here, and where to read it
    CARD_TAKES = 'K',
    CARD_PARAGRAPH = 'P',
    CARD_HEADING = 'S',
    CARD_ITEM = 'L',
    CARD_CODE = 'C',
    CARD_ALWAYS = 'A',
    CARD_SINGLE = 'Q',
    CARD_MULTI = 'M',
    CARD_OPTION = 'O',
    CARD_HINT = 'H',
    CARD_WRITE_IN = 'W',
};

// The letters of a CARD_TAKES record: what may go with a denial.
enum { CARD_TAKES_TEXT = 't', CARD_TAKES_FEEDBACK = 'p', CARD_TAKES_STOP = 's' };

typedef enum { CARD_APPROVE, CARD_ASK, CARD_OVERSIZE, CARD_TERMINAL } card_kind_t;

typedef struct {
    char tag;
    span_t text; // verbatim: it may hold any character, zero included
} card_record_t;

typedef struct {
    span_t prompt;
    span_t records; // its options and their hints, for card_next
    size_t options;
    bool multi;
    bool write_in; // it takes the person's own words
} card_question_t;

typedef struct {
    span_t label, hint;
} card_option_t;

// Takes the first record off *rest. Returns false at the end, or where the bytes are no record.
bool card_next(span_t *rest, card_record_t *record);

// Finds the first record with a tag.
bool card_find(span_t card, char tag, span_t *text);

// Finds a question by its index.
bool card_question(span_t card, size_t index, card_question_t *question);

size_t card_questions(span_t card);
card_option_t card_option(const card_question_t *question, size_t index);
bool card_takes(span_t card, char letter);
bool card_is_blank(span_t text);

// Reports whether an approval holds all that it asks for, and is not blank.
bool card_may_allow(span_t card);

// Reports whether the card is all records, and only those that its kind shows.
bool card_is_valid(span_t card, card_kind_t kind);
