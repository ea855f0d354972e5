#include "spool.h"

#include <string.h>

claw_spool_t claw_spool(claw_t *claw, const char *path, char *tail, uint32_t capacity) {
    return (claw_spool_t){.file = {claw, -1}, .path = path, .tail = tail, .capacity = capacity};
}

uint32_t claw_spool_size(const claw_spool_t *spool) {
    return spool->stored + spool->held;
}

static void stop_reading_spool(claw_spool_t *spool) {
    if (spool->file.file >= 0) {
        claw_close(spool->file);
        spool->file.file = -1;
    }
}

static void store_tail(claw_spool_t *spool) {
    stop_reading_spool(spool);
    claw_writer_t writer;
    (spool->stored == 0 ? claw_create : claw_append)(spool->file.claw, &writer, spool->path);
    sink_put(claw_writer_sink(&writer), (span_t){spool->tail, spool->held});
    spool->status = claw_commit(&writer);
    spool->stored += spool->held;
    spool->held = 0;
}

void claw_spool_write(void *context, const void *bytes, size_t size) {
    claw_spool_t *spool = context;
    for (size_t done = 0; done < size && spool->status == CLAW_OK;) {
        if (spool->held == spool->capacity) {
            store_tail(spool);
        }
        size_t room = spool->capacity - spool->held;
        size_t step = size - done < room ? size - done : room;
        memcpy(spool->tail + spool->held, (const char *)bytes + done, step);
        spool->held += (uint32_t)step;
        done += step;
    }
}

void claw_spool_retract(claw_spool_t *spool, claw_extent_t extent) {
    if (extent.offset + extent.size == claw_spool_size(spool) && extent.size <= spool->held) {
        spool->held -= extent.size;
    }
}

static claw_status_t read_stored(claw_spool_t *spool, uint32_t offset, void *out, size_t wanted) {
    if (spool->file.file < 0) {
        claw_file_t file;
        claw_status_t status = claw_open(spool->file.claw, &file, spool->path);
        if (status != CLAW_OK) {
            return status;
        }
        spool->file = file;
    }
    size_t size = wanted;
    claw_status_t status = claw_read(spool->file, offset, out, &size);
    return status == CLAW_OK && size < wanted ? CLAW_FAILED : status;
}

bool claw_spool_read(claw_spool_t *spool, claw_extent_t extent, void *out) {
    uint32_t stored = 0;
    if (spool->status == CLAW_OK && extent.offset < spool->stored) {
        stored = spool->stored - extent.offset < extent.size ? spool->stored - extent.offset : extent.size;
        spool->status = read_stored(spool, extent.offset, out, stored);
    }
    if (spool->status == CLAW_OK && stored < extent.size) {
        memcpy((char *)out + stored, spool->tail + (extent.offset + stored - spool->stored), extent.size - stored);
    }
    return spool->status == CLAW_OK;
}

void claw_spool_copy(claw_spool_t *spool, claw_extent_t extent, sink_t sink) {
    char piece[256];
    while (extent.size > 0) {
        uint32_t size = extent.size < sizeof piece ? extent.size : sizeof piece;
        if (!claw_spool_read(spool, (claw_extent_t){extent.offset, size}, piece)) {
            return;
        }
        if (size < extent.size) {
            // The last character may go on past the piece, so it is left for the next.
            do {
                size--;
            } while (size > sizeof piece - UTF8_MAX_BYTES && (piece[size] & 0xC0) == 0x80);
        }
        sink_put(sink, (span_t){piece, size});
        extent.offset += size;
        extent.size -= size;
    }
}

void claw_spool_keep(claw_spool_t *spool, claw_extent_t extent) {
    if (extent.size > 0) {
        memmove(spool->tail, spool->tail + (extent.offset - spool->stored), extent.size);
    }
    claw_spool_discard(spool);
    spool->stored = 0;
    spool->held = extent.size;
}

void claw_spool_discard(claw_spool_t *spool) {
    stop_reading_spool(spool);
    if (spool->stored > 0) {
        (void)claw_remove(spool->file.claw, spool->path); // What is left is emptied by the next reply or start.
    }
}
