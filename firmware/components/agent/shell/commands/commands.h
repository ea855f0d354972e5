// What the commands share. A function that takes a call and returns false has said why to its err.
#pragma once

#include "../core/core.h"

// options.c

typedef struct {
    uint64_t given;        // a bit for each letter
    const char *values[2]; // of the letters that take one, in their order
} shell_options_t;

// Takes options such as "rn:" out of the arguments, wherever they stand, which leaves the operands. With "n:" among
// them, -5 means -n 5. Returns false, after showing the usage, unless at least so many operands are left.
bool shell_options(shell_call_t *call, const char *letters, int least, shell_options_t *options);
bool shell_has(const shell_options_t *options, char letter);

// Takes the first operand out of the arguments.
char *shell_shift(shell_call_t *call);

// Returns the status of a command that answers a question.
int shell_answer(shell_call_t *call, bool yes);

// Runs a function on each operand, and returns SHELL_OK if it returned true for all.
int shell_each_path(shell_call_t *call,
                    bool (*act)(shell_call_t *call, const char *path, const shell_options_t *options),
                    const shell_options_t *options);

// Ends what a claw_user_ call said to shell_why, and reports whether it succeeded.
bool shell_went(shell_call_t *call, claw_status_t status);

bool shell_stat(shell_call_t *call, const char *path, claw_entry_t *entry);

// Reports whether the last name in a word is . or ..
bool shell_ends_in_dots(const char *word);

// Adds a name to a path.
bool shell_descend(shell_call_t *call, char path[CLAW_PATH_BYTES], const char *name);

// reader.c

// A file or standard input, read through a buffer.
typedef struct {
    shell_call_t *call;
    const char *name;
    shell_input_t *input;
    shell_input_t file;
    char buffer[256];
    size_t at, size;
    bool ended;
    bool failed;
} shell_reader_t;

// A word of "-" means standard input.
bool shell_reader_open(shell_call_t *call, shell_reader_t *reader, const char *word);

// Returns false if reading failed or was interrupted.
bool shell_reader_close(shell_reader_t *reader);

// Returns the next bytes, or none at the end.
span_t shell_next_bytes(shell_reader_t *reader, size_t most);

// Returns -1 at the end.
int shell_next_byte(shell_reader_t *reader);

// Reads a line, without its newline, into the first of the shell's text buffers. A longer one fails the reader.
bool shell_next_text(shell_reader_t *reader, span_t *line, bool *terminated);

void shell_copy_rest(shell_reader_t *reader, sink_t sink);

// Opens each operand in turn, or standard input if there is none. Returns SHELL_OK if all were read.
int shell_each_input(shell_call_t *call, void (*take)(shell_reader_t *reader, void *context), void *context);

// walk.c

// Visits a file, or a folder and all below it, each folder before what it holds. Start with all zeroes but the path.
typedef struct {
    char path[CLAW_PATH_BYTES];
    size_t root_size; // of the path that it began with
    claw_entry_t entry;
    bool failed;
} shell_walk_t;

bool shell_walk(shell_call_t *call, shell_walk_t *walk);

// copy.c

// Commits a change if it is whole, and otherwise abandons it.
bool shell_settle(shell_call_t *call, claw_change_t *change, bool whole);

// Sums what passes through shell_tally_write on its way to a sink.
typedef struct {
    sink_t sink;
    uint32_t crc, size;
} shell_tally_t;

void shell_tally_write(void *context, const void *bytes, size_t size);

// pattern.c

#define SHELL_ATOMS 63

// A regular expression without groups or counts.
typedef struct {
    const char *atoms[SHELL_ATOMS]; // where each is written
    uint8_t count;
    uint64_t optional, repeated;  // a bit for each atom
    uint64_t starts, line_starts; // the first atoms of alternatives: those that may start anywhere, and with ^
    uint64_t ends, line_ends;     // the places just past them, likewise
    uint64_t literal;
    bool any_case;
} shell_pattern_t;

// The dialect is 'G' for basic, 'E' for extended or 'F' for fixed text. The source must stay in place.
bool shell_compile(shell_call_t *call, shell_pattern_t *pattern, const char *source, char dialect);

// Finds the leftmost match that starts at *from or later, and of those the longest.
bool shell_match(const shell_pattern_t *pattern, span_t line, size_t *from, size_t *to);

// Reads [:name:] at the start of a text. Returns its size and sets the ranges that it stands for, or returns zero.
size_t shell_named_class(const char *text, const char **ranges);

// The commands that have files of their own.

int shell_true(shell_call_t *call);
int shell_cat(shell_call_t *call);
int shell_ls(shell_call_t *call);
int shell_find(shell_call_t *call);
int shell_du(shell_call_t *call);
int shell_cp(shell_call_t *call);
int shell_mv(shell_call_t *call);
int shell_receive(shell_call_t *call);
int shell_crc32(shell_call_t *call);
int shell_more(shell_call_t *call);
int shell_head(shell_call_t *call);
int shell_tail(shell_call_t *call);
int shell_grep(shell_call_t *call);
int shell_sed(shell_call_t *call);
int shell_sort(shell_call_t *call);
int shell_cut(shell_call_t *call);
int shell_tr(shell_call_t *call);
int shell_test(shell_call_t *call);
int shell_claw(shell_call_t *call);
int shell_ps(shell_call_t *call);
int shell_kill(shell_call_t *call);
int shell_wifi(shell_call_t *call);
int shell_wget(shell_call_t *call);
int shell_gzip(shell_call_t *call);
int shell_vi(shell_call_t *call);

// agent.c

// Is shell_is_typed, for a command that needs it.
bool shell_check_typed(shell_call_t *call);

// tr.c

// Reads a character that may be written as \n, \t, \r, \\ or in octal, and moves past it.
char shell_unescape(const char **at);
