// A message to the dial, read out of a JSON payload. Which fields mean something depends on t.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "contract_limits.h"
#include "utf8.h"

typedef struct {
    span_t id;
    int64_t age;
} message_row_t;

// An absent field, or a null one, is zero or empty. Spans point into the payload.
typedef struct {
    span_t t;
    span_t id, request_id;
    span_t name, harness;
    span_t text, recap, message;
    span_t kind;
    span_t app, client, token, owner;
    span_t ssid, pass;
    span_t act, button;
    int64_t proto, total, elapsed, size, crc, more, offset, n, x, y, code, modifiers, time;
    bool working, asking, quiet, fresh, stop, prompt, down;
    bool has_caps;
    uint8_t caps;
    uint8_t row_count;
    message_row_t rows[LIMIT_SESSIONS];
} message_t;

// Reads a payload, decoding its strings in place. Returns false if it is not a JSON object with one string t, or if
// a known field has the wrong type or is a number past 32 bits.
bool message_read(message_t *message, char *payload, size_t size);
