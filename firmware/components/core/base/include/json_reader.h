// A streaming JSON reader (RFC 8259). Its memory does not depend on the document, and what it reports does not
// depend on how the input is split, except for where pieces end.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "utf8.h"

typedef enum {
    JSON_MORE,  // the input is used up: call json_feed or json_finish
    JSON_DONE,  // json_finish was called after exactly one value
    JSON_ERROR, // bad syntax, bad UTF-8, or nesting past LIMIT_JSON_DEPTH; stays so
    JSON_OBJECT,
    JSON_ARRAY,
    JSON_CLOSE, // the end of the innermost object or array
    JSON_KEY,
    JSON_STRING,
    JSON_NUMBER,
    JSON_TRUE,
    JSON_FALSE,
    JSON_NULL,
} json_kind_t;

// Keys, strings and numbers arrive in pieces, any of which may be empty. Escapes are already decoded, a lone
// surrogate to U+FFFD, and a piece holds whole characters. The text is good until the next call.
typedef struct {
    json_kind_t kind;
    span_t text;
    bool partial; // another piece of the same token follows
    bool escaped; // the text is as JSON has it, with no escape but \", \\, \n, \r and \t; see keeps_escapes
} json_token_t;

// All zeroes is a reader at the start of a document.
typedef struct {
    span_t input;
    const char *literal; // what is left to match of true, false or null
    uint32_t objects;    // a bit for each open level, innermost lowest, set for an object
    uint16_t unit;       // the \u escape being read
    uint16_t high;       // a high surrogate that waits for its other half
    uint8_t depth;
    uint8_t state;
    uint8_t kind;  // of the token being read
    uint8_t count; // hex digits or UTF-8 bytes read, or the place in a number
    bool finished;
    bool keeps_escapes; // The caller sets this to copy strings, which then come in far fewer pieces.
    char scratch[2 * UTF8_MAX_BYTES];
} json_reader_t;

// Hands over the next input, which must stay in place until json_next returns JSON_MORE.
void json_feed(json_reader_t *reader, span_t input);

// Says that nothing follows the input already fed.
void json_finish(json_reader_t *reader);

json_token_t json_next(json_reader_t *reader);
