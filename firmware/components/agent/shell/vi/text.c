// The text, its lines and its columns.
#include <string.h>

#include "vi.h"

size_t vi_line_start(const vi_t *vi, size_t at) {
    while (at > 0 && vi->text.bytes[at - 1] != '\n') {
        at--;
    }
    return at;
}

size_t vi_line_end(const vi_t *vi, size_t at) {
    while (vi->text.bytes[at] != '\n') {
        at++;
    }
    return at;
}

static size_t decode_at(const vi_t *vi, size_t at, uint32_t *code) {
    return utf8_decode((span_t){vi->text.bytes + at, vi->text.size - at}, code);
}

size_t vi_right(const vi_t *vi, size_t at) {
    uint32_t code = 0;
    size_t size = decode_at(vi, at, &code);
    return code == '\n' ? at : at + size;
}

// It looks for a whole character, since a byte that is not UTF-8 counts as one of its own.
size_t vi_left(const vi_t *vi, size_t at) {
    for (size_t back = at < UTF8_MAX_BYTES ? at : UTF8_MAX_BYTES; back > 0; back--) {
        if (vi_right(vi, at - back) == at) {
            return at - back;
        }
    }
    return at;
}

size_t vi_lines_away(const vi_t *vi, size_t at, long lines) {
    at = vi_line_start(vi, at);
    for (; lines > 0 && vi_line_end(vi, at) + 1 < vi->text.size; lines--) {
        at = vi_line_end(vi, at) + 1;
    }
    for (; lines < 0 && at > 0; lines++) {
        at = vi_line_start(vi, at - 1);
    }
    return at;
}

size_t vi_width(const vi_t *vi, size_t at, size_t column) {
    uint32_t code = 0;
    decode_at(vi, at, &code);
    bool wide = (code >= 0x2E80 && code < 0xD7A4) || (code >= 0xFF01 && code <= 0xFF60) || code >= 0x1F300;
    return code == '\t' ? 8 - column % 8 : wide ? 2 : 1;
}

size_t vi_column(const vi_t *vi, size_t at) {
    size_t column = 0;
    for (size_t each = vi_line_start(vi, at); each < at; each = vi_right(vi, each)) {
        column += vi_width(vi, each, column);
    }
    return column;
}

bool vi_replace(vi_t *vi, size_t from, size_t to, span_t text) {
    vi_text_t *old = &vi->text;
    if (old->size - (to - from) + text.size > vi->capacity) {
        text_format(vi->message, sizeof vi->message, "No room: the text has %u bytes at most", (unsigned)vi->capacity);
        return false;
    }
    memmove(old->bytes + from + text.size, old->bytes + to, old->size - to);
    memcpy(old->bytes + from, text.bytes, text.size);
    old->size = old->size - (to - from) + text.size;
    if (old->size == 0) {
        old->bytes[old->size++] = '\n';
    }
    old->cursor = from < old->size ? from : vi_line_start(vi, old->size - 1);
    vi->changed = vi->changed || to > from || text.size > 0;
    return true;
}

void vi_remember(vi_t *vi) {
    memcpy(vi->undo.bytes, vi->text.bytes, vi->text.size);
    vi->undo.size = vi->text.size;
    vi->undo.cursor = vi->text.cursor;
}

void vi_undo(vi_t *vi) {
    if (vi->undo.size > 0) {
        vi_text_t text = vi->text;
        vi->text = vi->undo;
        vi->undo = text;
        vi->changed = true;
    }
}
