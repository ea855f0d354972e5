// An index is what a request says of a folder's files: a name and a description for each. One file keeps a copy of
// every index, so that a request opens that file and none of theirs.
#pragma once

#include "runtime/file.h"

#define CLAW_MEMORY CLAW_HOME "/memory"
#define CLAW_SKILLS "/root/skills"
#define CLAW_OWN_TOOLS CLAW_HOME "/tools"
#define CLAW_TEXTS CLAW_HOME "/texts"

#define CLAW_INDEX_FILES 48 // any after these are read each time

typedef enum {
    CLAW_INDEX_MEMORY,
    CLAW_INDEX_SKILLS,
    CLAW_INDEX_TOOLS,
    CLAW_INDEX_TEXTS,
    CLAW_INDEXES
} claw_index_slot_t;

typedef struct {
    claw_index_slot_t slot;
    bool (*counts)(claw_t *claw, const char *name); // by its name alone
    // Reads a file's description, or returns false if the file does not count after all.
    bool (*describe)(claw_t *claw, const char *name, sink_t sink);
} claw_index_t;

// A place in an index. Start with all zeroes.
typedef struct {
    claw_entry_t entry;  // only its name is sure to be set
    claw_extent_t about; // in the copy; the offset is zero if it is not there
    uint32_t row;
} claw_indexed_t;

// Steps to the next file. The copy follows every change in the folder, by hand too, and is left held, as by claw_hold.
bool claw_index_next(claw_t *claw, const claw_index_t *index, claw_indexed_t *place);
void claw_index_describe(claw_t *claw, const claw_index_t *index, const claw_indexed_t *place, sink_t sink);

// Takes up the copy from before this start. It comes before any change to a file.
void claw_index_load(claw_t *claw);
