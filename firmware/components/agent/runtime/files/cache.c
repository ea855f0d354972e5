// The settings, the keys and the state are read from storage once in a job. One that outgrows its room is read each
// time. Any other file can be held open while it is read again and again.
#include <string.h>

#include "internal.h"
#include "runtime/table.h"

enum { CACHE_EMPTY, CACHE_HELD, CACHE_ABSENT, CACHE_TOO_BIG };

// The handle of the first copy. The others count down from it, and a port's are never negative.
#define FIRST_HANDLE (-2)

static const char *const cached_paths[CLAW_CACHED_FILES] = {CLAW_CONFIG, CLAW_KEYS, CLAW_STATE};
static const uint16_t cache_offsets[CLAW_CACHED_FILES + 1] = {0, 640, 1344, CLAW_CACHE_BYTES};

// Returns CLAW_CACHED_FILES for any other file.
static int cache_index(const char *path) {
    int index = 0;
    while (index < CLAW_CACHED_FILES && strcmp(path, cached_paths[index]) != 0) {
        index++;
    }
    return index;
}

static uint8_t load_copy(claw_t *claw, int index) {
    claw_file_t file = {claw, -1};
    size_t room = (size_t)(cache_offsets[index + 1] - cache_offsets[index]);
    size_t size = room;
    claw_status_t status = claw->port.open(claw->port.context, cached_paths[index], CLAW_READ, &file.file);
    if (status != CLAW_OK) {
        return status == CLAW_ABSENT ? CACHE_ABSENT : CACHE_EMPTY;
    }
    status = claw_read(file, 0, claw->cache.bytes + cache_offsets[index], &size);
    claw_close(file);
    claw->cache.sizes[index] = (uint16_t)size;
    return status != CLAW_OK ? CACHE_EMPTY : size < room ? CACHE_HELD : CACHE_TOO_BIG;
}

bool claw_cache_open(claw_t *claw, claw_file_t *file, const char *path, claw_status_t *status) {
    int index = cache_index(path);
    if (index == CLAW_CACHED_FILES) {
        return false;
    }
    uint8_t *state = &claw->cache.states[index];
    *state = *state == CACHE_EMPTY ? load_copy(claw, index) : *state;
    *status = *state == CACHE_HELD ? CLAW_OK : CLAW_ABSENT;
    *file = (claw_file_t){claw, *state == CACHE_HELD ? FIRST_HANDLE - index : -1};
    return *state == CACHE_HELD || *state == CACHE_ABSENT;
}

void claw_cache_fill(claw_t *claw, const char *path, span_t content) {
    int index = cache_index(path);
    if (index < CLAW_CACHED_FILES && content.size < (size_t)(cache_offsets[index + 1] - cache_offsets[index])) {
        memcpy(claw->cache.bytes + cache_offsets[index], content.bytes, content.size);
        claw->cache.sizes[index] = (uint16_t)content.size;
        claw->cache.states[index] = CACHE_HELD;
    }
}

bool claw_is_cached(claw_file_t file) {
    return file.file <= FIRST_HANDLE;
}

void claw_cache_read(claw_file_t file, uint32_t offset, void *bytes, size_t *size) {
    const claw_cache_t *cache = &file.claw->cache;
    int index = FIRST_HANDLE - file.file;
    size_t start = offset < cache->sizes[index] ? offset : cache->sizes[index];
    *size = *size < cache->sizes[index] - start ? *size : cache->sizes[index] - start;
    memcpy(bytes, cache->bytes + cache_offsets[index] + start, *size);
}

bool claw_is_held(const claw_t *claw, const char *path) {
    return claw->cache.held_path != NULL && strcmp(claw->cache.held_path, path) == 0;
}

claw_status_t claw_hold(claw_t *claw, const char *path) {
    if (claw_is_held(claw, path)) {
        return CLAW_OK;
    }
    claw_release(claw);
    claw_status_t status = claw->port.open(claw->port.context, path, CLAW_READ, &claw->cache.held_file);
    claw->cache.held_path = status == CLAW_OK ? path : NULL;
    return status;
}

void claw_release(claw_t *claw) {
    if (claw->cache.held_path != NULL) {
        claw->port.close(claw->port.context, claw->cache.held_file);
        claw->cache.held_path = NULL;
    }
}

claw_status_t claw_take(claw_t *claw, claw_file_t *file, const char *path) {
    claw_status_t status = claw_open(claw, file, path);
    if (claw_is_held(claw, path)) {
        claw->cache.held_path = NULL;
    }
    return status;
}

void claw_cache_drop(claw_t *claw, const char *path) {
    if (claw_is_held(claw, path)) {
        claw_release(claw);
    }
    claw_index_drop(claw, path);
    int index = cache_index(path);
    if (index < CLAW_CACHED_FILES) {
        claw->cache.states[index] = CACHE_EMPTY;
    }
}

void claw_cache_clear(claw_t *claw) {
    claw_release(claw);
    memset(&claw->cache, 0, sizeof claw->cache);
}
