// A table is a file that holds one flat JSON object of strings, with "version": 1 first. A change
// replaces the file whole. One that does not parse, or has a later version, is CLAW_INVALID and is left
// alone.
#pragma once

#include "print.h"
#include "runtime/file.h"

#define CLAW_CONFIG CLAW_HOME "/config.json"
#define CLAW_KEYS CLAW_HOME "/keys.json"
// What modules remember between starts, under keys such as "telegram.offset".
#define CLAW_STATE CLAW_HOME "/state.json"

// Returns CLAW_ABSENT or CLAW_TOO_BIG with out empty.
claw_status_t claw_table_get(claw_t *claw, const char *path, const char *key, char *out, size_t capacity);
claw_status_t claw_table_copy(claw_t *claw, const char *path, const char *key, sink_t sink);

// Returns false after saying where a table is damaged. One that is absent counts as empty.
bool claw_table_readable(claw_t *claw, const char *path, sink_t why);

// A NULL value removes the key.
claw_status_t claw_table_set(claw_t *claw, const char *path, const char *key, const char *value);

int64_t claw_table_number(claw_t *claw, const char *path, const char *key, int64_t absent);
claw_status_t claw_table_set_number(claw_t *claw, const char *path, const char *key, int64_t value);

// Visits every entry in the file's order, with one open. The value is in the caller's buffer, which says if it was cut.
// The entries before any damage are visited too. The visitor must not change the table.
claw_status_t claw_table_each(claw_t *claw, const char *path, text_buffer_t value,
                              void (*visit)(void *context, const char *key, const text_buffer_t *value), void *context);

// Replaces key with the next in byte order, or returns false. Start with an empty one.
bool claw_table_next(claw_t *claw, const char *path, char key[CLAW_KEY_BYTES]);
