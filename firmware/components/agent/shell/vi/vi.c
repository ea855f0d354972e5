// The keys that change the text, and the loop that reads them.
#include "vi.h"

#include <string.h>

#include "shell/arena.h"

#define LEAST_BYTES ((size_t)8 * 1024)
#define LARGEST_COUNT 9999

static void say(vi_t *vi, const char *text) {
    text_format(vi->message, sizeof vi->message, "%s", text);
}

static bool is_text(int32_t key) {
    return key == '\t' || key == SHELL_KEY_ENTER || (key >= ' ' && key < SHELL_KEY_UP && key != SHELL_KEY_BACKSPACE);
}

// Inserts a key with the text that waits behind it, so that a paste does not move the rest of the file for each
// character. Returns whether that has a line break.
static bool insert_text(vi_t *vi, int32_t key) {
    char *typed = vi->call->shell->work->text[0];
    size_t room = vi->capacity - vi->text.size;
    size_t size = 0;
    do {
        size += utf8_encode(key == SHELL_KEY_ENTER ? '\n' : (uint32_t)key, typed + size);
        bool fits = size + UTF8_MAX_BYTES <= (room < SHELL_TEXT_BYTES ? room : SHELL_TEXT_BYTES);
        key = fits ? shell_key(vi->call, 0) : SHELL_KEY_NONE;
    } while (is_text(key));
    vi->next_key = key;
    vi->text.cursor += vi_replace(vi, vi->text.cursor, vi->text.cursor, (span_t){typed, size}) ? size : 0;
    return memchr(typed, '\n', size) != NULL;
}

// Returns whether more than the cursor's row may have changed.
static bool insert_key(vi_t *vi, int32_t key) {
    size_t at = vi->text.cursor;
    if (key == SHELL_KEY_ESCAPE) {
        vi->inserting = false;
        vi->text.cursor = vi_left(vi, at);
    } else if (key == SHELL_KEY_BACKSPACE) {
        vi_replace(vi, vi_left(vi, at) == at && at > 0 ? at - 1 : vi_left(vi, at), at, span_of(""));
    } else if (key == SHELL_KEY_DELETE) {
        vi_replace(vi, at, vi_right(vi, at), span_of(""));
    }
    return is_text(key) ? insert_text(vi, key) : key == SHELL_KEY_BACKSPACE;
}

static void start_inserting(vi_t *vi, int32_t key) {
    vi_move(vi, key == 'a' ? 'l' : key == 'I' ? '^' : key == 'O' ? '0' : key == 'i' ? 0 : '$', 0);
    vi->inserting = true;
    if (key == 'o') {
        insert_key(vi, SHELL_KEY_ENTER);
    } else if (key == 'O') {
        vi_replace(vi, vi->text.cursor, vi->text.cursor, span_of("\n"));
    }
}

static void yank(vi_t *vi, size_t from, size_t to) {
    vi->yanked = to - from <= SHELL_TEXT_BYTES ? to - from : 0;
    memcpy(vi->call->shell->work->text[1], vi->text.bytes + from, vi->yanked);
    if (vi->yanked < to - from) {
        text_format(vi->message, sizeof vi->message, "Over %d bytes, so p will not have it", SHELL_TEXT_BYTES);
    }
}

static void put_yanked(vi_t *vi, bool after) {
    span_t text = {vi->call->shell->work->text[1], vi->yanked};
    size_t at = vi->text.cursor;
    if (text.size > 0 && text.bytes[text.size - 1] == '\n') {
        at = after ? vi_line_end(vi, at) + 1 : vi_line_start(vi, at);
    } else if (after) {
        at = vi_right(vi, at);
    }
    vi_replace(vi, at, at, text);
}

// Carries out d, c or y over whole lines, or over a motion within the line.
static void operate(vi_t *vi, int32_t verb, int32_t motion, long count) {
    size_t from = vi->text.cursor;
    size_t to = vi_line_end(vi, from);
    if (motion == verb) {
        from = vi_line_start(vi, from);
        to = vi_line_end(vi, vi_lines_away(vi, from, count > 0 ? count - 1 : 0)) + (verb != 'c');
    } else if ((motion == 'l' || motion == 'w' || motion == '$') && vi_move(vi, motion, count)) {
        to = vi->text.cursor < to ? vi->text.cursor : to;
        while (verb == 'c' && motion == 'w' && to > from + 1 && vi->text.bytes[to - 1] == ' ') {
            to--;
        }
        vi->text.cursor = from;
    } else {
        return;
    }
    yank(vi, from, to);
    if (verb != 'y') {
        vi_remember(vi);
        vi_replace(vi, from, to, span_of(""));
        vi->inserting = verb == 'c';
    }
}

static void join_lines(vi_t *vi) {
    size_t end = vi_line_end(vi, vi->text.cursor);
    if (end + 1 < vi->text.size) {
        vi_replace(vi, end, end + 1 + strspn(vi->text.bytes + end + 1, " \t"), span_of(" "));
    }
}

static void replace_character(vi_t *vi, int32_t key) {
    char character[UTF8_MAX_BYTES];
    size_t at = vi->text.cursor;
    if (key >= ' ' && key < SHELL_KEY_UP && key != SHELL_KEY_BACKSPACE && vi_right(vi, at) != at) {
        vi_replace(vi, at, vi_right(vi, at), (span_t){character, utf8_encode((uint32_t)key, character)});
    }
}

static void run_colon(vi_t *vi, const char *line) {
    span_t rest = span_of(line);
    span_t verb = span_word(&rest);
    const char *word = span_trim(rest).size > 0 ? span_trim(rest).bytes : vi->path;
    int64_t number = 0;
    if (span_is_among(verb, "w, w!, wq, wq!, x")) {
        vi->quitting = vi_save(vi, word) && !span_is_among(verb, "w, w!");
    } else if (span_is_among(verb, "q, q!")) {
        vi->quitting = !vi->changed || span_is(verb, "q!");
        say(vi, "Not saved. Use :wq, or :q! to give up");
    } else if (span_to_number(verb, &number) && number > 0 && number <= INT32_MAX) {
        vi_move(vi, 'G', (long)number);
    } else if (verb.size > 0) {
        say(vi, "Use :w [FILE], :q, :wq, :q! or :LINE");
    }
}

static bool is_one_of(int32_t key, const char *keys) {
    return key > 0 && key < 0x7F && strchr(keys, key) != NULL;
}

static void change_text(vi_t *vi, int32_t key) {
    vi_remember(vi);
    if (key == 'p' || key == 'P') {
        put_yanked(vi, key == 'p');
    } else if (key == 'J') {
        join_lines(vi);
    } else if (key == 'r') {
        replace_character(vi, shell_key(vi->call, SHELL_FOREVER));
    } else {
        start_inserting(vi, key);
    }
}

static void command_key(vi_t *vi, int32_t key, long count) {
    char line[CLAW_PATH_BYTES];
    int32_t second = is_one_of(key, "dcygZ") ? shell_key(vi->call, SHELL_FOREVER) : 0;
    if (is_one_of(key, "dcy")) {
        operate(vi, key, second, count);
    } else if (is_one_of(key, "xDC") || key == SHELL_KEY_DELETE) {
        operate(vi, key == 'C' ? 'c' : 'd', is_one_of(key, "DC") ? '$' : 'l', count);
    } else if (is_one_of(key, "iaIAoOpPJr")) {
        change_text(vi, key);
    } else if (key == 'u') {
        vi_undo(vi);
    } else if (key == 'g' && second == 'g') {
        vi_move(vi, 'G', count > 0 ? count : 1);
    } else if (key == 'Z' && second == 'Z') {
        run_colon(vi, "wq");
    } else if (key == ':' && vi_ask(vi, ':', line, sizeof line)) {
        run_colon(vi, line);
    } else if (key == 'n' || (key == '/' && vi_ask(vi, '/', vi->search, sizeof vi->search))) {
        vi_find_next(vi);
    }
}

// Returns whether more than the cursor's row may have changed.
static bool take_key(vi_t *vi, int32_t key) {
    long count = 0;
    vi->message[0] = '\0';
    while (!vi->inserting && is_one_of(key, count > 0 ? "0123456789" : "123456789")) {
        count = count * 10 + key - '0' < LARGEST_COUNT ? count * 10 + key - '0' : LARGEST_COUNT;
        key = shell_key(vi->call, SHELL_FOREVER);
    }
    bool moved = (!vi->inserting || key >= SHELL_KEY_UP) && vi_move(vi, key, count);
    bool typed = !moved && vi->inserting;
    bool whole = typed ? insert_key(vi, key) : !moved;
    if (!typed && !moved) {
        command_key(vi, key, count);
    }
    if (!vi->inserting && vi->text.bytes[vi->text.cursor] == '\n') {
        vi->text.cursor = vi_left(vi, vi->text.cursor);
    }
    vi->edited = !moved;
    return whole;
}

// Work that Ctrl-C or a lost terminal would lose is kept beside the file.
static void rescue(vi_t *vi) {
    char path[CLAW_PATH_BYTES + 16];
    claw_entry_t entry;
    unsigned number = 1;
    do {
        text_format(path, sizeof path, "%s.save%u", vi->path, number++);
    } while (claw_stat(vi->call->claw, path, &entry) == CLAW_OK);
    bool saved = vi_save(vi, path);
    shell_fail(vi->call, "%s %s", saved ? "the changes are in" : "the changes are lost:", saved ? path : vi->message);
}

static int edit(vi_t *vi) {
    shell_call_t *call = vi->call;
    bool whole = true;
    say(vi, vi->path);
    sink_print(call->out, "\x1b[?1049h");
    while (!vi->quitting && !shell_interrupted(call)) {
        int32_t key = vi->next_key != SHELL_KEY_NONE ? vi->next_key : shell_key(call, 0);
        vi->next_key = SHELL_KEY_NONE;
        if (key == SHELL_KEY_NONE) { // pasted text is drawn once
            vi_draw(vi, whole);
            whole = false;
            key = shell_key(call, SHELL_FOREVER);
        } else {
            whole = true; // the last key's row has not been drawn
        }
        whole = take_key(vi, key) || whole;
    }
    sink_print(call->out, "\x1b[H\x1b[2J\x1b[?1049l");
    if (!vi->quitting && vi->changed) {
        rescue(vi);
    }
    return vi->quitting ? SHELL_OK : SHELL_INTERRUPTED;
}

int shell_vi(shell_call_t *call) {
    vi_t vi = {.call = call, .next_key = SHELL_KEY_NONE};
    shell_lease_t lease;
    if (call->argc != 2) {
        return shell_usage(call);
    }
    if (!shell_path(call, call->argv[1], vi.path) || !shell_lease(call, "vi", LEAST_BYTES, SIZE_MAX, &lease)) {
        return SHELL_FAILED;
    }
    vi.capacity = lease.size / 2;
    vi.text.bytes = lease.bytes;
    vi.undo.bytes = vi.text.bytes + vi.capacity;
    int status = vi_load(&vi) ? edit(&vi) : SHELL_FAILED;
    shell_release(call->shell);
    return status;
}
