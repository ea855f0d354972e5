// Editing one line, with Emacs's keys and a history.
#include <string.h>

#include "internal.h"

// What is drawn, twice over, must fit a terminal's queue.
#define SHOWN_BYTES 240

static size_t character_before(const shell_editor_t *editor, size_t at) {
    while (at > 0 && (editor->line[--at] & 0xC0) == 0x80) {
    }
    return at;
}

static size_t character_after(const shell_editor_t *editor, size_t at) {
    size_t next = at + utf8_size(editor->line[at]);
    return next < editor->size ? next : editor->size;
}

static size_t word_before(const shell_editor_t *editor, size_t at) {
    while (at > 0 && editor->line[at - 1] == ' ') {
        at--;
    }
    while (at > 0 && editor->line[at - 1] != ' ') {
        at--;
    }
    return at;
}

static void erase(shell_editor_t *editor, size_t from, size_t to) {
    memmove(editor->line + from, editor->line + to, editor->size - to);
    editor->size -= to - from;
    editor->cursor = from;
    memset(editor->line + editor->size, 0, to - from);
}

void shell_editor_insert(shell_editor_t *editor, span_t text) {
    if (editor->size <= LIMIT_SHELL_LINE_BYTES && editor->size + text.size < sizeof editor->line) {
        char *at = editor->line + editor->cursor;
        memmove(at + text.size, at, editor->size - editor->cursor);
        memcpy(at, text.bytes, text.size);
        editor->size += text.size;
        editor->cursor += text.size;
    }
}

bool shell_editor_is_full(const shell_editor_t *editor) {
    return editor->size > LIMIT_SHELL_LINE_BYTES;
}

void shell_editor_clear(shell_editor_t *editor) {
    erase(editor, 0, editor->size);
    editor->recalled = editor->history_size;
}

// Returns where the entry starts that ends at this offset.
static size_t entry_before(const shell_editor_t *editor, size_t at) {
    at -= at > 0;
    while (at > 0 && editor->history[at - 1] != '\0') {
        at--;
    }
    return at;
}

void shell_editor_remember(shell_editor_t *editor) {
    const char *line = editor->line;
    bool secret = line[0] == ' ' || (strstr(line, "config") != NULL && strstr(line, " set ") != NULL) ||
                  (strstr(line, "wifi") != NULL && strstr(line, " connect ") != NULL);
    if (editor->size == 0 || secret ||
        strcmp(line, editor->history + entry_before(editor, editor->history_size)) == 0) {
        return;
    }
    while (editor->history_size + editor->size >= sizeof editor->history) {
        size_t oldest = strlen(editor->history) + 1;
        editor->history_size -= oldest;
        memmove(editor->history, editor->history + oldest, editor->history_size);
    }
    memcpy(editor->history + editor->history_size, line, editor->size + 1);
    editor->history_size += editor->size + 1;
}

static void recall(shell_editor_t *editor, bool older) {
    size_t at = editor->recalled;
    if (at == (older ? 0 : editor->history_size)) {
        return;
    }
    editor->recalled = older ? entry_before(editor, at) : at + strlen(editor->history + at) + 1;
    erase(editor, 0, editor->size);
    shell_editor_insert(editor,
                        span_of(editor->recalled < editor->history_size ? editor->history + editor->recalled : ""));
}

static int32_t plain_key(int32_t key) {
    static const int32_t aliases[][2] = {
        {CONTROL_KEY('A'), SHELL_KEY_HOME},   {CONTROL_KEY('E'), SHELL_KEY_END}, {CONTROL_KEY('B'), SHELL_KEY_LEFT},
        {CONTROL_KEY('F'), SHELL_KEY_RIGHT},  {CONTROL_KEY('P'), SHELL_KEY_UP},  {CONTROL_KEY('N'), SHELL_KEY_DOWN},
        {CONTROL_KEY('D'), SHELL_KEY_DELETE},
    };
    for (size_t i = 0; i < sizeof aliases / sizeof *aliases; i++) {
        key = key == aliases[i][0] ? aliases[i][1] : key;
    }
    return key;
}

static void change_line(shell_editor_t *editor, int32_t key) {
    size_t at = editor->cursor;
    char character[UTF8_MAX_BYTES];
    if (key == SHELL_KEY_LEFT || key == SHELL_KEY_RIGHT) {
        editor->cursor = key == SHELL_KEY_LEFT ? character_before(editor, at) : character_after(editor, at);
    } else if (key == SHELL_KEY_HOME || key == SHELL_KEY_END) {
        editor->cursor = key == SHELL_KEY_HOME ? 0 : editor->size;
    } else if (key == SHELL_KEY_UP || key == SHELL_KEY_DOWN) {
        recall(editor, key == SHELL_KEY_UP);
    } else if (key == SHELL_KEY_BACKSPACE) {
        erase(editor, character_before(editor, at), at);
    } else if (key == SHELL_KEY_DELETE || key == CONTROL_KEY('K')) {
        erase(editor, at, key == SHELL_KEY_DELETE ? character_after(editor, at) : editor->size);
    } else if (key == CONTROL_KEY('U') || key == CONTROL_KEY('W')) {
        erase(editor, key == CONTROL_KEY('U') ? 0 : word_before(editor, at), at);
    } else if ((key >= ' ' && key < 0x7F) || (key >= 0xA0 && key < SHELL_KEY_UP)) {
        shell_editor_insert(editor, (span_t){character, utf8_encode((uint32_t)key, character)});
    }
}

shell_edit_t shell_edit(shell_editor_t *editor, int32_t key) {
    switch (key) {
    case SHELL_KEY_ENTER:
        return EDIT_ENTERED;
    case '\t':
        return EDIT_COMPLETE;
    case CONTROL_KEY('C'):
        return EDIT_CANCELLED;
    case CONTROL_KEY('L'):
        return EDIT_CLEARED;
    default:
        if (key == CONTROL_KEY('D') && editor->size == 0) {
            return EDIT_ENDED;
        }
        change_line(editor, plain_key(key));
        return EDIT_GOES_ON;
    }
}

// No character is wider than this, so a row never wraps.
static size_t most_columns(span_t text) {
    size_t columns = 0;
    for (size_t at = 0; at < text.size; at += utf8_size(text.bytes[at])) {
        columns += utf8_size(text.bytes[at]) > 2 ? 2 : 1;
    }
    return columns;
}

static bool fits_row(const shell_editor_t *editor, size_t from, size_t to, size_t room) {
    return to - from <= SHOWN_BYTES && most_columns((span_t){editor->line + from, to - from}) <= room;
}

void shell_editor_draw(const shell_editor_t *editor, const char *prompt, size_t columns, sink_t sink) {
    size_t taken = most_columns(span_of(prompt)) + 1;
    size_t room = columns > taken ? columns - taken : 0;
    size_t from = editor->cursor;
    size_t to = editor->cursor;
    while (from > 0 && fits_row(editor, character_before(editor, from), to, room)) {
        from = character_before(editor, from);
    }
    while (to < editor->size && fits_row(editor, from, character_after(editor, to), room)) {
        to = character_after(editor, to);
    }
    sink_print(sink, "\r%s%.*s\x1b[K", prompt, (int)(to - from), editor->line + from);
    // Writing it again puts the cursor right, however wide the terminal draws each character.
    if (to > editor->cursor) {
        sink_print(sink, "\r%s%.*s", prompt, (int)(editor->cursor - from), editor->line + from);
    }
}
