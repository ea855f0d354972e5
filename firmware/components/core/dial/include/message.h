// A message to the dial, read out of a JSON payload. Which fields mean something depends on t.
#pragma once

#include "contract_messages.h"
#include "utf8.h"

typedef struct {
    uint16_t id_at, id_size; // in the payload
    uint32_t age;
} message_row_t;

// An absent field, or a null one, is zero or empty. Spans point into the payload.
typedef struct {
    span_t t;
    MESSAGE_MEMBERS
    const char *payload;
    message_row_t rows[LIMIT_SESSIONS];
    uint8_t row_count;
    uint8_t caps;
    bool has_caps;
    bool partial; // set by the caller: the details that an agent message leaves out keep their values

    // Only diagnostics have these.
    bool stop, prompt, down;
    span_t act, button;
    int64_t code, modifiers;
} message_t;

// Reads a payload, decoding its strings in place. Returns false if it is not a JSON object with one string t, or if
// a known field has the wrong type or is a number past 32 bits.
bool message_read(message_t *message, char *payload, size_t size);

// Copies the details out of an agent message.
void message_copy_details(const message_t *message, dial_details_t *details);
