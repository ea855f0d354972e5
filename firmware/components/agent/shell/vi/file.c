// Loading and saving. A byte order mark and CRLF are kept out of sight, and written back.
#include <string.h>

#include "vi.h"

static void hide_conventions(vi_t *vi) {
    vi_text_t *text = &vi->text;
    vi->has_bom = text->size >= strlen(CLAW_BOM) && memcmp(text->bytes, CLAW_BOM, strlen(CLAW_BOM)) == 0;
    vi->has_crlf = memchr(text->bytes, '\n', text->size) != NULL;
    for (size_t at = 0; at < text->size; at++) {
        vi->has_crlf = vi->has_crlf && (text->bytes[at] != '\n' || (at > 0 && text->bytes[at - 1] == '\r'));
    }
    size_t size = 0;
    for (size_t at = vi->has_bom ? strlen(CLAW_BOM) : 0; at < text->size; at++) {
        size -= vi->has_crlf && text->bytes[at] == '\n';
        text->bytes[size++] = text->bytes[at];
    }
    text->size = size;
}

bool vi_load(vi_t *vi) {
    shell_call_t *call = vi->call;
    claw_entry_t entry;
    claw_file_t file;
    if (claw_stat(call->claw, vi->path, &entry) != CLAW_ABSENT) {
        if (!shell_went(call, claw_user_open(call->claw, &file, span_of(vi->path), shell_why(call)))) {
            return false;
        }
        vi->text.size = vi->capacity;
        claw_status_t status = claw_read(file, 0, vi->text.bytes, &vi->text.size);
        claw_close(file);
        if (status != CLAW_OK) {
            shell_fail_file(call, vi->path, status);
            return false;
        }
    }
    if (vi->text.size == vi->capacity) {
        shell_fail(call, "%s is too large: there is memory for %u KB. Pull it, and edit it on the computer.", vi->path,
                   (unsigned)(vi->capacity / 1024));
        return false;
    }
    hide_conventions(vi);
    if (vi->text.size == 0 || vi->text.bytes[vi->text.size - 1] != '\n') {
        vi->text.bytes[vi->text.size++] = '\n';
    }
    return true;
}

bool vi_save(vi_t *vi, const char *word) {
    char path[CLAW_PATH_BYTES];
    claw_change_t change;
    text_buffer_t message = text_buffer(vi->message, sizeof vi->message);
    shell_call_t call = *vi->call;
    call.err = text_buffer_sink(&message);
    if (!shell_path(&call, word, path) ||
        claw_user_change(call.claw, &change, span_of(path), false, call.err) != CLAW_OK) {
        return false;
    }
    sink_t file = claw_writer_sink(&change.writer);
    sink_print(file, "%s", vi->has_bom ? CLAW_BOM : "");
    for (size_t at = 0; vi->text.size > 1 && at < vi->text.size; at = vi_line_end(vi, at) + 1) {
        sink_print(file, "%.*s%s", (int)(vi_line_end(vi, at) - at), vi->text.bytes + at, vi->has_crlf ? "\r\n" : "\n");
    }
    if (claw_user_commit(&change, call.err) != CLAW_OK) {
        return false;
    }
    sink_print(call.err, "%s: %u bytes", path, (unsigned)change.writer.size);
    vi->changed = vi->changed && strcmp(path, vi->path) != 0;
    return true;
}
