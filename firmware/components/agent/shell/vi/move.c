// Motions.
#include <string.h>

#include "vi.h"

typedef enum { BLANK, LETTER, MARK } kind_t;

static kind_t kind_at(const vi_t *vi, size_t at) {
    char text[] = {vi->text.bytes[at], '\0'};
    bool letter = (uint8_t)text[0] >= 0x80 || (text[0] >= '0' && text[0] <= '9') || shell_name_size(text) > 0;
    return (uint8_t)text[0] <= ' ' ? BLANK : letter ? LETTER : MARK;
}

static size_t next_word(const vi_t *vi, size_t at) {
    size_t last = vi->text.size - 1;
    for (kind_t kind = kind_at(vi, at); at < last && kind_at(vi, at) == kind;) {
        at++;
    }
    while (at < last && kind_at(vi, at) == BLANK) {
        at++;
    }
    return at;
}

static size_t last_word(const vi_t *vi, size_t at) {
    while (at > 0 && kind_at(vi, --at) == BLANK) {
    }
    while (at > 0 && kind_at(vi, at - 1) == kind_at(vi, at)) {
        at--;
    }
    return at;
}

static size_t at_goal(const vi_t *vi, size_t at) {
    for (size_t column = 0; vi_right(vi, at) != at; at = vi_right(vi, at)) {
        column += vi_width(vi, at, column);
        if (column > vi->goal) {
            break;
        }
    }
    return at;
}

// Returns how many lines down a key goes.
static long lines_of(vi_t *vi, int32_t key) {
    long page = shell_size(vi->call).rows - 2;
    if (key == SHELL_KEY_PAGE_DOWN || key == SHELL_KEY_PAGE_UP) {
        return key == SHELL_KEY_PAGE_DOWN ? page : -page;
    }
    return (key == 'j' || key == SHELL_KEY_DOWN) - (key == 'k' || key == SHELL_KEY_UP);
}

// Returns SIZE_MAX if the key is not a motion.
static size_t step_across(const vi_t *vi, int32_t key, size_t at) {
    switch (key) {
    case 'h':
    case SHELL_KEY_LEFT:
        return vi_left(vi, at);
    case 'l':
    case SHELL_KEY_RIGHT:
        return vi_right(vi, at);
    case '0':
    case SHELL_KEY_HOME:
        return vi_line_start(vi, at);
    case '^':
        at = vi_line_start(vi, at);
        return at + strspn(vi->text.bytes + at, " \t");
    case '$':
    case SHELL_KEY_END:
        return vi_line_end(vi, at);
    case 'w':
        return next_word(vi, at);
    case 'b':
        return last_word(vi, at);
    default:
        return SIZE_MAX;
    }
}

bool vi_move(vi_t *vi, int32_t key, long count) {
    size_t *cursor = &vi->text.cursor;
    long times = count > 0 ? count : 1;
    if (lines_of(vi, key) != 0) {
        vi->goal = vi->edited ? vi_column(vi, *cursor) : vi->goal;
        *cursor = at_goal(vi, vi_lines_away(vi, *cursor, times * lines_of(vi, key)));
        return true;
    }
    if (key == 'G') {
        *cursor = vi_lines_away(vi, 0, count > 0 ? count - 1 : INT32_MAX);
    } else if (step_across(vi, key, *cursor) == SIZE_MAX) {
        return false;
    }
    for (; key != 'G' && times > 0; times--) {
        *cursor = step_across(vi, key, *cursor);
    }
    vi->goal = key == '$' ? SIZE_MAX : vi_column(vi, *cursor);
    return true;
}

void vi_find_next(vi_t *vi) {
    size_t size = strlen(vi->search);
    for (size_t step = 1; size > 0 && step <= vi->text.size; step++) {
        size_t at = (vi->text.cursor + step) % vi->text.size;
        if (at + size <= vi->text.size && memcmp(vi->text.bytes + at, vi->search, size) == 0) {
            vi->text.cursor = at;
            return;
        }
    }
    text_format(vi->message, sizeof vi->message, "Not found: %s", vi->search);
}
