// Adding to a file, whole or not at all. While that is under way a note says how to undo it.
#include <string.h>

#include "internal.h"

#define UNDO_PATH CLAW_TMP "/undo" // holds "OLD_SIZE NEW_SIZE PATH" and a line break

__attribute__((noinline)) static claw_status_t write_undo(const claw_writer_t *added, uint32_t old_size) {
    claw_writer_t note;
    claw_create(added->claw, &note, UNDO_PATH);
    sink_print(claw_writer_sink(&note), "%u %u %s\n", (unsigned)old_size, (unsigned)(old_size + added->size),
               added->replaces);
    return claw_commit(&note);
}

static claw_status_t copy_addition(claw_writer_t *added, sink_t out) {
    claw_file_t draft;
    if (added->unopened) {
        sink_put(out, (span_t){added->buffer, added->held});
        return CLAW_OK;
    }
    claw_status_t status = claw_seal(added, &draft);
    if (status == CLAW_OK) {
        status = claw_copy(draft, CLAW_WHOLE, out);
        claw_close(draft);
    }
    return status;
}

claw_status_t claw_commit_addition(claw_writer_t *writer, uint32_t old_size) {
    claw_t *claw = writer->claw;
    claw_status_t status = writer->unopened ? writer->status : claw_seal(writer, NULL);
    status = status == CLAW_OK ? write_undo(writer, old_size) : status;
    if (status == CLAW_OK) {
        claw_writer_t file;
        claw_append(claw, &file, writer->replaces);
        status = copy_addition(writer, claw_writer_sink(&file));
        status = claw_commit(&file) == CLAW_OK ? status : file.status;
        if (status != CLAW_OK) {
            claw->port.truncate(claw->port.context, writer->replaces, old_size);
        }
    }
    claw_remove(claw, UNDO_PATH);
    claw_abandon(writer);
    return status;
}

void claw_undo_addition(claw_t *claw) {
    char note[CLAW_PATH_BYTES + 24];
    text_buffer_t buffer = TEXT_BUFFER(note);
    claw_copy_path(claw, UNDO_PATH, CLAW_WHOLE, text_buffer_sink(&buffer));
    span_t rest = span_of(note);
    int64_t old_size = 0;
    int64_t new_size = 0;
    claw_entry_t entry;
    if (!span_to_number(span_word(&rest), &old_size) || !span_to_number(span_word(&rest), &new_size) ||
        note[buffer.size - 1] != '\n') {
        return;
    }
    note[buffer.size - 1] = '\0';
    const char *path = rest.bytes + 1;
    if (path[0] == '/' && claw_stat(claw, path, &entry) == CLAW_OK && entry.size > old_size && entry.size < new_size) {
        claw->port.truncate(claw->port.context, path, (uint32_t)old_size);
    }
}
