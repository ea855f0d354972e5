#pragma once

#include "runtime/guard.h"
#include "runtime/module.h"

enum { GUARD_DENIED, GUARD_UNANSWERED };

extern const claw_text_t claw_guard_texts[];

// Reads a list such as "1, 2", "all" or "none". Returns false if it is not one.
bool claw_parse_pins(const char *list, uint64_t *pins);

// files.c

// Reports whether a text starts with another, in either case, as a FAT card compares names.
bool claw_starts_alike(span_t text, const char *start);

// diff.c

// Writes a run of a file's lines to a card's diff, each after a sign.
claw_status_t claw_write_lines(claw_file_t file, claw_extent_t extent, char sign, sink_t diff);
void claw_write_text_lines(span_t text, char sign, sink_t diff);

// Shows a whole change to a file that has content, and asks.
claw_status_t claw_approve_change(claw_change_t *change, uint32_t old_size, sink_t why);

// authors.c

bool claw_is_marked(claw_t *claw, const char *path);
claw_status_t claw_mark(claw_t *claw, const char *path, sink_t why);
void claw_unmark(claw_t *claw, const char *path);

// A move needs the first before it and the second after it, so that a power cut loses no mark.
claw_status_t claw_copy_marks(claw_t *claw, const char *from, const char *to, sink_t why);
void claw_unmark_folder(claw_t *claw, const char *folder);
