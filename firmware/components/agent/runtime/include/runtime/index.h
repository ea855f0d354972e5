// An index is what a request says of a folder's files, such as a line for each. A copy of each index is kept in one
// scratch file, so that a request opens that file and none of theirs.
#pragma once

#include "runtime/file.h"

typedef enum { CLAW_INDEX_MEMORY, CLAW_INDEX_SKILLS, CLAW_INDEX_TOOLS, CLAW_INDEXES } claw_index_slot_t;

typedef struct {
    claw_index_slot_t slot;
    const char *folder;
    void (*write)(claw_t *claw, sink_t sink); // reads the files
} claw_index_t;

// Copies part of an index. Its copy is made anew after any change in the folder, or to a name or size there by hand.
// Returns how many bytes that was. The scratch file is left held, as by claw_hold.
uint32_t claw_index_copy(claw_t *claw, const claw_index_t *index, claw_extent_t part, sink_t sink);
