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
    CARD_DIFF = 'D',
    CARD_ALWAYS = 'A',
    CARD_SINGLE = 'Q',
    CARD_MULTI = 'M',
    CARD_OPTION = 'O',
    CARD_HINT = 'H',
};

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
} card_question_t;

// Takes the first record off *rest. Returns false at the end, or where the bytes are no record.
bool card_next(span_t *rest, card_record_t *record);

// Finds the first record with a tag.
bool card_find(span_t card, char tag, span_t *text);

// Finds a question by its index.
bool card_question(span_t card, size_t index, card_question_t *question);

// Reports whether the card is all records, and only those that its kind shows.
bool card_is_valid(span_t card, card_kind_t kind);
