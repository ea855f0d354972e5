// The copies of the indexes. A new one goes at the end of the scratch file, so that the others need not be made again.
#include "runtime/index.h"

#include <ctype.h>
#include <string.h>

#include "crc.h"
#include "internal.h"

#define INDEX_PATH CLAW_TMP "/index"
#define MOST_OUTDATED_BYTES (16 * 1024)

// Returns a checksum of a folder's names and sizes, or zero if it is empty.
__attribute__((noinline)) static uint32_t sum_listing(claw_t *claw, const char *folder) {
    uint32_t sum = 0;
    for (claw_entry_t entry = {0}; claw_next_entry(claw, folder, &entry);) {
        sum = crc32_update(crc32_update(sum, entry.name, strlen(entry.name)), &entry.size, sizeof entry.size) | 1;
    }
    return sum;
}

__attribute__((noinline)) static void store_index(claw_t *claw, const claw_index_t *index, uint32_t listing) {
    claw_indexes_t *indexes = &claw->indexes;
    uint32_t current = 0;
    indexes->copies[index->slot] = (claw_index_copy_t){0};
    for (int slot = 0; slot < CLAW_INDEXES; slot++) {
        current += indexes->copies[slot].extent.size;
    }
    if (indexes->size - current > MOST_OUTDATED_BYTES) {
        *indexes = (claw_indexes_t){0};
    }
    claw_writer_t writer;
    (indexes->size == 0 ? claw_create : claw_append)(claw, &writer, INDEX_PATH);
    index->write(claw, claw_writer_sink(&writer));
    if (claw_commit(&writer) != CLAW_OK) {
        *indexes = (claw_indexes_t){0};
        claw_remove(claw, INDEX_PATH);
        return;
    }
    indexes->copies[index->slot] = (claw_index_copy_t){index->folder, listing, {indexes->size, writer.size}};
    indexes->size += writer.size;
}

// Passes on only a part of what is written to it.
typedef struct {
    claw_extent_t part;
    sink_t sink;
} window_t;

static void write_window(void *context, const void *bytes, size_t size) {
    window_t *window = context;
    uint32_t skipped = size < window->part.offset ? (uint32_t)size : window->part.offset;
    uint32_t passed = size - skipped < window->part.size ? (uint32_t)size - skipped : window->part.size;
    sink_put(window->sink, (span_t){(const char *)bytes + skipped, passed});
    window->part = (claw_extent_t){window->part.offset - skipped, window->part.size - passed};
}

uint32_t claw_index_copy(claw_t *claw, const claw_index_t *index, claw_extent_t part, sink_t sink) {
    claw_index_copy_t *copy = &claw->indexes.copies[index->slot];
    if (!claw->cache.listed[index->slot] || copy->folder == NULL) {
        uint32_t listing = sum_listing(claw, index->folder);
        if (listing == 0) {
            *copy = (claw_index_copy_t){.folder = index->folder};
        } else if (copy->folder == NULL || copy->listing != listing) {
            store_index(claw, index, listing);
        }
        claw->cache.listed[index->slot] = true;
    }
    if (copy->folder != NULL && part.offset >= copy->extent.size) {
        return 0;
    }
    if (copy->folder != NULL && claw_hold(claw, INDEX_PATH) == CLAW_OK) {
        uint32_t rest = copy->extent.size - part.offset;
        part = (claw_extent_t){copy->extent.offset + part.offset, part.size < rest ? part.size : rest};
        return claw_copy_path(claw, INDEX_PATH, part, sink) == CLAW_OK ? part.size : 0;
    }
    // The storage is full, or the scratch file was erased.
    claw->indexes = (claw_indexes_t){0};
    window_t window = {part, sink};
    index->write(claw, (sink_t){write_window, &window});
    return part.size - window.part.size;
}

// Reports whether either path starts with the other. A FAT card ignores case.
static bool paths_overlap(const char *one, const char *other) {
    for (; *one != '\0' && tolower((unsigned char)*one) == tolower((unsigned char)*other); one++) {
        other++;
    }
    return *one == '\0' || *other == '\0';
}

void claw_index_drop(claw_t *claw, const char *path) {
    for (int slot = 0; slot < CLAW_INDEXES; slot++) {
        claw_index_copy_t *copy = &claw->indexes.copies[slot];
        if (copy->folder != NULL && paths_overlap(copy->folder, path)) {
            *copy = (claw_index_copy_t){0};
        }
    }
}
