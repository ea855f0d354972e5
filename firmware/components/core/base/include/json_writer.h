// A streaming JSON writer. Every value takes a key, which is NULL in an array and at the top.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "sink.h"
#include "utf8.h"

// Start with all zeroes but the sink. A writer with no sink only measures.
typedef struct {
    sink_t sink;
    size_t size; // bytes so far
    bool after_value;
} json_writer_t;

void json_begin_object(json_writer_t *writer, const char *key);
void json_end_object(json_writer_t *writer);
void json_begin_array(json_writer_t *writer, const char *key);
void json_end_array(json_writer_t *writer);

// Bytes that are not UTF-8 are written as U+FFFD.
void json_put_string(json_writer_t *writer, const char *key, const char *text);
void json_put_number(json_writer_t *writer, const char *key, int64_t value);
void json_put_bool(json_writer_t *writer, const char *key, bool value);

// Writes a string of any size. The sink takes its text in pieces of whole characters.
sink_t json_begin_string(json_writer_t *writer, const char *key);
void json_end_string(json_writer_t *writer);

// Adds text that is escaped already to the open string.
void json_put_escaped(json_writer_t *writer, span_t text);

// Returns a sink for one value that is JSON already.
sink_t json_begin_raw(json_writer_t *writer, const char *key);
