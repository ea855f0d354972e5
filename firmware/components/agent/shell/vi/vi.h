// A small vi. The arena holds the text, one copy of it to undo to, and nothing else.
#pragma once

#include "../commands/commands.h"

typedef struct {
    char *bytes;
    size_t size; // every line ends in a newline, and there is at least one
    size_t cursor;
} vi_text_t;

typedef struct {
    shell_call_t *call;
    char path[CLAW_PATH_BYTES];
    vi_text_t text, undo;
    size_t capacity;
    bool changed;
    bool has_bom, has_crlf; // as the file had, and will have again
    bool inserting, quitting;
    int32_t next_key; // that has been read already, or SHELL_KEY_NONE
    size_t top, left; // the first line that shows, as an offset, and the first column
    size_t goal;      // the column that moving up and down aims for
    bool edited;      // since the last motion, so the goal is the cursor's column
    size_t yanked;    // bytes, in the shell's second text buffer
    char search[64];
    char message[96];
} vi_t;

// text.c

size_t vi_line_start(const vi_t *vi, size_t at);
size_t vi_line_end(const vi_t *vi, size_t at); // of its newline

// These stay within the line.
size_t vi_left(const vi_t *vi, size_t at);
size_t vi_right(const vi_t *vi, size_t at);

// Returns the start of the line so many below or above, or of the last or the first.
size_t vi_lines_away(const vi_t *vi, size_t at, long lines);

// Returns how many columns a character takes when it starts in this one.
size_t vi_width(const vi_t *vi, size_t at, size_t column);
size_t vi_column(const vi_t *vi, size_t at);

// Replaces a run of the text. Returns false, with a message, if the result would not fit.
bool vi_replace(vi_t *vi, size_t from, size_t to, span_t text);
void vi_remember(vi_t *vi);
void vi_undo(vi_t *vi);

// file.c

bool vi_load(vi_t *vi);
bool vi_save(vi_t *vi, const char *word);

// screen.c

void vi_draw(vi_t *vi, bool whole);

// Reads a line on the last row. Returns false if it was given up.
bool vi_ask(vi_t *vi, char lead, char *line, size_t capacity);

// move.c

// Returns false if the key is not a motion. A count of zero means that none was typed.
bool vi_move(vi_t *vi, int32_t key, long count);
void vi_find_next(vi_t *vi);
