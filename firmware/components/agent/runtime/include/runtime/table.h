// A table is a file that holds one flat JSON object of strings, with "version": 1 first. Nothing of it stays in RAM,
// and a change replaces the file whole. One that does not parse, or has a later version, is CLAW_INVALID and is left
// alone.
#pragma once

#include "runtime/file.h"

// What modules remember between starts, under keys such as "telegram.offset".
#define CLAW_STATE CLAW_HOME "/state.json"

// Returns CLAW_ABSENT or CLAW_TOO_BIG with out empty.
claw_status_t claw_table_get(claw_t *claw, const char *path, const char *key, char *out, size_t capacity);
claw_status_t claw_table_copy(claw_t *claw, const char *path, const char *key, sink_t sink);

// Returns the line at which a table stops making sense, counted from 1, or 0 if there is none.
unsigned claw_table_bad_line(claw_t *claw, const char *path);

// A NULL value removes the key.
claw_status_t claw_table_set(claw_t *claw, const char *path, const char *key, const char *value);

int64_t claw_table_number(claw_t *claw, const char *path, const char *key, int64_t absent);
claw_status_t claw_table_set_number(claw_t *claw, const char *path, const char *key, int64_t value);

// Replaces key with the next in byte order, or returns false. Start with an empty one.
bool claw_table_next(claw_t *claw, const char *path, char key[CLAW_KEY_BYTES]);
