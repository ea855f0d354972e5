// Drawing. A long line scrolls sideways, and the last row holds messages.
#include <string.h>

#include "vi.h"

static void draw_line(const vi_t *vi, size_t at, size_t columns) {
    sink_t out = vi->call->out;
    for (size_t column = 0; vi->text.bytes[at] != '\n'; at = vi_right(vi, at)) {
        size_t start = column;
        column += vi_width(vi, at, column);
        if (column > vi->left + columns) {
            return;
        }
        char character[UTF8_MAX_BYTES + 1] = {0};
        memcpy(character, vi->text.bytes + at, vi_right(vi, at) - at);
        if (start >= vi->left && character[0] != '\t') {
            shell_put_name(out, character[0] != '\0' ? character : "?");
        } else if (column > vi->left) {
            sink_put(out, (span_t){"        ", column - (start > vi->left ? start : vi->left)});
        }
    }
}

// Brings the cursor into view, and returns its row.
static size_t scroll(vi_t *vi, shell_size_t size) {
    size_t line = vi_line_start(vi, vi->text.cursor);
    size_t lowest = vi_lines_away(vi, line, -(size.rows - 2));
    size_t column = vi_column(vi, vi->text.cursor);
    vi->top = vi->top > line ? line : vi->top < lowest ? lowest : vi_line_start(vi, vi->top);
    if (column < vi->left || column + 2 > vi->left + size.columns) {
        vi->left = column + 2 > size.columns ? column - size.columns / 2u : 0;
    }
    size_t row = 0;
    for (size_t at = vi->top; at < line; at = vi_line_end(vi, at) + 1) {
        row++;
    }
    return row;
}

static void draw_last_row(const vi_t *vi, const char *lead, const char *text) {
    shell_size_t size = shell_size(vi->call);
    char shown[sizeof vi->message];
    utf8_copy(shown, size.columns - 1u < sizeof shown ? size.columns - 1u : sizeof shown,
              (span_t){text, strcspn(text, "\n")});
    sink_print(vi->call->out, "\x1b[%d;1H\x1b[K%s", size.rows, lead);
    shell_put_name(vi->call->out, shown);
}

void vi_draw(vi_t *vi, bool whole) {
    sink_t out = vi->call->out;
    shell_size_t size = shell_size(vi->call);
    size_t top = vi->top;
    size_t left = vi->left;
    size_t cursor_row = scroll(vi, size);
    whole = whole || top != vi->top || left != vi->left;
    sink_print(out, "\x1b[?25l");
    for (size_t row = 0, at = vi->top; row + 1 < size.rows; row++) {
        bool past = at == vi->text.size;
        if (whole || row == cursor_row) {
            sink_print(out, "\x1b[%u;1H\x1b[K%s", (unsigned)row + 1, past ? "~" : "");
        }
        if (!past && (whole || row == cursor_row)) {
            draw_line(vi, at, size.columns);
        }
        at = past ? at : vi_line_end(vi, at) + 1;
    }
    draw_last_row(vi, "", vi->message[0] != '\0' ? vi->message : vi->inserting ? "-- INSERT --" : "");
    sink_print(out, "\x1b[%u;%uH\x1b[?25h", (unsigned)cursor_row + 1,
               (unsigned)(vi_column(vi, vi->text.cursor) - vi->left) + 1);
}

bool vi_ask(vi_t *vi, char lead, char *line, size_t capacity) {
    for (size_t size = 0;;) {
        line[size] = '\0';
        draw_last_row(vi, (char[]){lead, '\0'}, line);
        int32_t key = shell_key(vi->call, SHELL_FOREVER);
        if (key == SHELL_KEY_ENTER || key == SHELL_KEY_ESCAPE || key == SHELL_KEY_GONE ||
            (key == SHELL_KEY_BACKSPACE && size == 0)) {
            return key == SHELL_KEY_ENTER;
        }
        if (key == SHELL_KEY_BACKSPACE) {
            size = span_whole((span_t){line, size - 1}).size;
        } else if (key >= ' ' && key < SHELL_KEY_UP && size + UTF8_MAX_BYTES < capacity) {
            size += utf8_encode((uint32_t)key, line + size);
        }
    }
}
