#include "heap.h"

#include <stdint.h>
#include <string.h>

// Every block's size is a multiple of this one, so any remainder can hold a free block.
struct script_gap {
    script_gap_t *next;
    size_t size;
};

static size_t in_grains(size_t size) {
    return (size + sizeof(script_gap_t) - 1) / sizeof(script_gap_t) * sizeof(script_gap_t);
}

static void *end_of(void *block, size_t size) {
    return (char *)block + size;
}

void script_heap_init(script_heap_t *heap, void *bytes, size_t size) {
    *heap = (script_heap_t){.gaps = bytes, .size = size - size % sizeof(script_gap_t)};
    *heap->gaps = (script_gap_t){.size = heap->size};
}

static void *take_from(script_heap_t *heap, script_gap_t **link, size_t size) {
    script_gap_t *gap = *link;
    *link = gap->next;
    if (gap->size > size) {
        script_gap_t *rest = end_of(gap, size);
        *rest = (script_gap_t){gap->next, gap->size - size};
        *link = rest;
    }
    heap->used += size;
    return gap;
}

static void join_next(script_gap_t *gap) {
    if (end_of(gap, gap->size) == gap->next) {
        *gap = (script_gap_t){gap->next->next, gap->size + gap->next->size};
    }
}

static void give_back(script_heap_t *heap, script_gap_t *gap, size_t size) {
    if (size == 0) {
        return;
    }
    script_gap_t *before = NULL;
    script_gap_t **link = &heap->gaps;
    for (; *link != NULL && *link < gap; link = &before->next) {
        before = *link;
    }
    *gap = (script_gap_t){*link, size};
    *link = gap;
    heap->used -= size;
    join_next(gap);
    if (before != NULL) {
        join_next(before);
    }
}

static void *grow_block(script_heap_t *heap, void *block, size_t old_size, size_t size) {
    for (script_gap_t **link = &heap->gaps; *link != NULL; link = &(*link)->next) {
        if (block != NULL && *link == end_of(block, old_size) && (*link)->size >= size - old_size) {
            take_from(heap, link, size - old_size);
            return block;
        }
        if ((*link)->size >= size) {
            void *moved = take_from(heap, link, size);
            if (block != NULL) {
                memcpy(moved, block, old_size);
                give_back(heap, block, old_size);
            }
            return moved;
        }
    }
    return NULL;
}

void *script_heap_resize(script_heap_t *heap, void *block, size_t old_size, size_t size) {
    if (size > heap->size || (block == NULL && size == 0)) {
        return NULL;
    }
    old_size = block != NULL ? in_grains(old_size) : 0;
    size = in_grains(size);
    if (size > old_size) {
        return grow_block(heap, block, old_size, size);
    }
    give_back(heap, end_of(block, size), old_size - size);
    return size > 0 ? block : NULL;
}
