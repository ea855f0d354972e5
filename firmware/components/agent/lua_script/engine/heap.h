// Lua's allocator, inside the arena. Lua says how big a block was when it gives one back, so blocks need no header.
#pragma once

#include <stddef.h>

typedef struct script_gap script_gap_t;

typedef struct {
    script_gap_t *gaps; // in the order of their addresses
    size_t size, used;
} script_heap_t;

// The memory must be aligned for any type.
void script_heap_init(script_heap_t *heap, void *bytes, size_t size);

// Works as realloc does. A size of zero frees, and shrinking never fails.
void *script_heap_resize(script_heap_t *heap, void *block, size_t old_size, size_t size);
