#pragma once

#include "runtime/state.h"

// cache.c

// Opens a file's copy in RAM, making it first if need be. Returns false for a file that has none.
bool claw_cache_open(claw_t *claw, claw_file_t *file, const char *path, claw_status_t *status);

// Reports whether a file was opened that way. Such a file needs no closing.
bool claw_is_cached(claw_file_t file);
void claw_cache_read(claw_file_t file, uint32_t offset, void *bytes, size_t *size);

// Takes what has just been written to a file as its copy, if it has one.
void claw_cache_fill(claw_t *claw, const char *path, span_t content);

// Reports whether this is the path of claw_hold.
bool claw_is_held(const claw_t *claw, const char *path);

// Drops all that is kept of a file or folder that is about to change.
void claw_cache_drop(claw_t *claw, const char *path);

// index.c

void claw_index_drop(claw_t *claw, const char *path);
