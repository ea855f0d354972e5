// The shell's memory. It is declared here so that a port can own it; only the shell reads or writes it.
#pragma once

#include "runtime/module.h"
#include "shell/command.h"
#include "shell/port.h"

#define SHELL_LINE_BYTES (LIMIT_SHELL_LINE_BYTES + 1)
#define SHELL_DEPTH 4         // lines and scripts inside one another
#define SHELL_WORDS 96        // of all commands under way
#define SHELL_WORD_BYTES 1536 // likewise
#define SHELL_TEXT_BYTES 2048 // the longest line that a text command can hold
#define SHELL_REMOTES 2

enum { SHELL_ERREXIT = 1, SHELL_NOUNSET = 2, SHELL_XTRACE = 4, SHELL_PIPEFAIL = 8 };

struct shell_scope {
    char folder[CLAW_PATH_BYTES];
    char variables[384]; // each is NAME=VALUE and a terminator, and an empty one ends them
    int status;
    uint32_t began, allowed_ms; // no limit if that is zero
    bool in_tool;
    uint8_t options; // of set
};

struct shell_input {
    shell_terminal_t *terminal; // or else the file
    claw_file_t file;
    uint32_t offset;
    bool failed;
};

// A line or a script that is running. Scripts nest by these and not by recursion.
typedef struct {
    shell_call_t base; // what its commands inherit; its arguments are $0 to $9
    shell_scope_t scope;
    char script[CLAW_PATH_BYTES]; // empty for a lone line
    uint32_t offset, number;      // of the script's next line, and of this one
    char line[SHELL_LINE_BYTES];
    const char *at;
    bool skipping, ended;

    // The pipeline under way.
    uint8_t stage;
    bool stage_failed; // a stage of it has failed

    int failed_status; // of the last stage that ended with any but SHELL_OK
    // The command under way.
    shell_call_t call;
    int next_operator;        // the operator that follows it
    size_t words, word_bytes; // how many were taken before it
    shell_input_t in;
    claw_writer_t pipe;
    claw_change_t change;
    bool reading, changing;
} shell_frame_t;

typedef struct {
    char bytes[768];
    size_t size;
} shell_queue_t;

typedef struct {
    char line[SHELL_LINE_BYTES + UTF8_MAX_BYTES]; // with room to tell that a line is too long
    size_t size, cursor;
    char history[768]; // oldest first, each with a terminator
    size_t history_size, recalled;
} shell_editor_t;

struct shell_terminal {
    shell_t *shell;
    bool plain; // it runs one line on streams of bytes, and has no screen

    // Both tasks touch these, under the agent's lock.
    bool open;
    bool busy; // its job waits or runs
    shell_size_t size;
    shell_queue_t in, out;
    bool out_is_error;
    bool in_wanted, in_ended;
    bool after_return; // the last key was CR, so a LF belongs to it

    // These belong to the agent's task while it is busy, and otherwise to the dial's.
    shell_editor_t editor;
    shell_scope_t scope;
    size_t served; // of a typed line that is a command's input
    bool completing, chatting, leaving, drawn, mid_line, stalled;
};

// A terminal on the computer. Only the dial's task touches the counts, which are of bytes and wrap.
typedef struct {
    shell_terminal_t terminal;
    bool live;
    uint32_t id;
    uint32_t received, granted, sent, seen;
    uint32_t spoke_at;
} shell_remote_t;

// What a running line needs.
typedef struct {
    shell_frame_t frames[SHELL_DEPTH];
    char *words[SHELL_WORDS];
    char word_bytes[SHELL_WORD_BYTES];
    size_t word_count, word_size;
    char text[2][SHELL_TEXT_BYTES]; // for the one command that is working on text
} shell_work_t;

// The shell is idle nearly always, and the radio needs the RAM. So it borrows its larger pieces from the port, for as
// long as a line runs or a session is open.
struct shell {
    claw_t *claw;
    shell_port_t port;
    const shell_extension_t *extensions;
    shell_scope_t tool_scope;
    bool started;

    shell_work_t *work; // while the depth is above zero
    size_t depth;
    shell_remote_t *remotes[SHELL_REMOTES]; // NULL for a free place

    const char *holder; // of the arena, or NULL
    void *arena;
};

_Static_assert(sizeof(shell_t) <= 1024, "an idle shell has 1 KB");
_Static_assert(sizeof(shell_work_t) <= (size_t)16 * 1024, "a running line has 16 KB, beside the arena");
_Static_assert(sizeof(shell_remote_t) <= (size_t)4 * 1024, "a session has 4 KB");
