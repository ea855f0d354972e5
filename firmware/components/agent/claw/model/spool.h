// A spool holds a reply's pieces until they are written as records.
#pragma once

#include "claw/model_state.h"

claw_spool_t claw_spool(claw_t *claw, const char *path, char *tail, uint32_t capacity);
uint32_t claw_spool_size(const claw_spool_t *spool);
void claw_spool_write(void *spool, const void *bytes, size_t size);

// Takes back the newest bytes, if that is what the extent holds and they are still in RAM.
void claw_spool_retract(claw_spool_t *spool, claw_extent_t extent);

// Returns false once the spool has failed.
bool claw_spool_read(claw_spool_t *spool, claw_extent_t extent, void *out);

// Copies text in pieces of whole characters.
void claw_spool_copy(claw_spool_t *spool, claw_extent_t extent, sink_t sink);

// Drops everything but an extent that is still in RAM, which moves to the start.
void claw_spool_keep(claw_spool_t *spool, claw_extent_t extent);

// Frees the storage.
void claw_spool_discard(claw_spool_t *spool);
