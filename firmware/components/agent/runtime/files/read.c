// Reading files and folders.
#include <string.h>

#include "internal.h"

claw_status_t claw_open(claw_t *claw, claw_file_t *file, const char *path) {
    claw_status_t status = CLAW_OK;
    if (claw_cache_open(claw, file, path, &status)) {
        return status;
    }
    if (claw_is_held(claw, path)) {
        *file = (claw_file_t){claw, claw->cache.held_file};
        return CLAW_OK;
    }
    *file = (claw_file_t){.claw = claw, .file = -1};
    return claw->port.open(claw->port.context, path, CLAW_READ, &file->file);
}

claw_status_t claw_read(claw_file_t file, uint32_t offset, void *bytes, size_t *size) {
    if (claw_is_cached(file)) {
        claw_cache_read(file, offset, bytes, size);
        return CLAW_OK;
    }
    return file.claw->port.read(file.claw->port.context, file.file, offset, bytes, size);
}

void claw_close(claw_file_t file) {
    const claw_cache_t *cache = &file.claw->cache;
    if (!claw_is_cached(file) && (cache->held_path == NULL || cache->held_file != file.file)) {
        file.claw->port.close(file.claw->port.context, file.file);
    }
}

claw_status_t claw_copy(claw_file_t file, claw_extent_t extent, sink_t sink) {
    char chunk[256];
    while (extent.size > 0) {
        size_t size = extent.size < sizeof chunk ? extent.size : sizeof chunk;
        claw_status_t status = claw_read(file, extent.offset, chunk, &size);
        if (status != CLAW_OK) {
            return status;
        }
        span_t piece = {chunk, size};
        if (size < sizeof chunk) {
            sink_put(sink, piece);
            break;
        }
        piece = span_whole(piece);
        sink_put(sink, piece);
        extent.offset += (uint32_t)piece.size;
        extent.size -= (uint32_t)piece.size;
    }
    return CLAW_OK;
}

claw_status_t claw_copy_path(claw_t *claw, const char *path, claw_extent_t extent, sink_t sink) {
    claw_file_t file;
    claw_status_t status = claw_open(claw, &file, path);
    if (status == CLAW_OK) {
        status = claw_copy(file, extent, sink);
        claw_close(file);
    }
    return status;
}

claw_status_t claw_stat(claw_t *claw, const char *path, claw_entry_t *entry) {
    return claw->port.stat(claw->port.context, path, entry);
}

claw_status_t claw_read_entry(claw_t *claw, const char *folder, claw_entry_t *entry) {
    claw_status_t status = CLAW_OK;
    do {
        status = claw->port.next_entry(claw->port.context, folder, entry);
    } while (status == CLAW_OK && strncmp(entry->name, CLAW_DRAFT, strlen(CLAW_DRAFT)) == 0);
    return status;
}

bool claw_next_entry(claw_t *claw, const char *folder, claw_entry_t *entry) {
    return claw_read_entry(claw, folder, entry) == CLAW_OK;
}

const char *claw_listing_fault(claw_status_t status) {
    _Static_assert(CLAW_NAME_BYTES == 64 && CLAW_PATH_BYTES == 128, "the text names both limits");
    return status == CLAW_TOO_BIG ? "it holds a name of over 63 bytes or a path of over 127, which the dial cannot "
                                    "reach. Shorten that on a computer"
                                  : claw_status_text(status);
}
