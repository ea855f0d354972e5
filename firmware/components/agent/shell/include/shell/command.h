// Commands, and what one can do while it runs. All of this is for the agent's task.
#pragma once

#include "print.h"
#include "runtime/guard.h"
#include "runtime/http.h"

typedef struct shell shell_t;
typedef struct shell_input shell_input_t;
typedef struct shell_scope shell_scope_t;
typedef struct shell_terminal shell_terminal_t;

// Exit statuses, as POSIX shells have them.
enum { SHELL_OK = 0, SHELL_FAILED = 1, SHELL_MISUSED = 2, SHELL_UNKNOWN = 127, SHELL_INTERRUPTED = 130 };

typedef struct {
    shell_t *shell;
    claw_t *claw;
    void *context; // the extension's
    int argc;
    char **argv; // argv[0] is the command's name, and a NULL ends them
    sink_t out, err;

    // These are the shell's own.
    shell_input_t *in;          // NULL for no input
    shell_scope_t *scope;       // the working folder and the variables
    shell_terminal_t *terminal; // NULL if nobody is there
    bool on_screen;             // out is that terminal's screen
    bool explaining;            // a line of shell_why is open
    bool answered_no;           // its status is an answer, as grep's is, and no failure
} shell_call_t;

// One registry feeds `help`, completion and the agent's prompt.
typedef struct {
    const char *name;
    const char *usage; // of what follows the name, such as "[-n N] [FILE...]"
    const char *help;  // one short sentence
    int (*run)(shell_call_t *call);
    bool interactive; // the shell refuses it without a screen, and the model is not told of it
} shell_command_t;

// More commands. The table ends with an entry that has no name.
typedef struct {
    const shell_command_t *commands;
    void *context;
} shell_extension_t;

// These two let an extension's tool or module find the shell, and the context that goes with a table of commands.
shell_t *shell_of(claw_t *claw);
void *shell_extension_context(const shell_t *shell, const shell_command_t *commands);

// Returns a call for a tool's use: it has no arguments, input or terminal, and starts in CLAW_USER_HOME. It also starts
// the time that unattended work may take.
shell_call_t shell_unattended(shell_t *shell, sink_t out);

// Runs a line in a call's folder and with its variables, and returns its status. The line has the rights of the
// running job, so the guard asks just as it would have.
int shell_exec(shell_call_t *call, span_t line, sink_t out, sink_t err);

// Writes "NAME: message" and a newline to err, and returns SHELL_FAILED.
int shell_fail(shell_call_t *call, const char *format, ...) PRINTF_LIKE(2);

// Writes the command's usage to err, and returns SHELL_MISUSED.
int shell_usage(shell_call_t *call);

// Returns a sink for the why of guard.h. What it takes goes to err as a line once shell_explain is called, which
// returns SHELL_FAILED.
sink_t shell_why(shell_call_t *call);
int shell_explain(shell_call_t *call);

// Makes a path absolute, from the working folder, for the claw_user_ calls. Returns false after saying why to err.
bool shell_path(shell_call_t *call, const char *word, char path[CLAW_PATH_BYTES]);

// Checks a request, and asks before a script or the model reaches a host that the setting "web.trusted" does not list.
// Returns false after saying why to err.
bool shell_may_fetch(shell_call_t *call, const claw_http_t *http);

// Reads standard input. Returns zero at its end, or once interrupted.
size_t shell_read(shell_call_t *call, void *bytes, size_t capacity);

// Holds after Ctrl-C, Stop on the dial, a lost terminal, or too long a time unattended. Any long loop must test it.
bool shell_interrupted(shell_call_t *call);

// Returns false, early, once interrupted.
bool shell_sleep(shell_call_t *call, uint32_t ms);

// A key is a Unicode code point, a control character, or one of these.
enum {
    SHELL_KEY_NONE = -1, // the time ran out
    SHELL_KEY_GONE = -2, // interrupted, or there is no keyboard
    SHELL_KEY_ENTER = '\r',
    SHELL_KEY_ESCAPE = 0x1B,
    SHELL_KEY_BACKSPACE = 0x7F,
    SHELL_KEY_UP = 0x110000,
    SHELL_KEY_DOWN,
    SHELL_KEY_RIGHT,
    SHELL_KEY_LEFT,
    SHELL_KEY_HOME,
    SHELL_KEY_END,
    SHELL_KEY_DELETE,
    SHELL_KEY_PAGE_UP,
    SHELL_KEY_PAGE_DOWN,
};

#define SHELL_FOREVER UINT32_MAX

// Waits up to ms for a key, which is not echoed.
int32_t shell_key(shell_call_t *call, uint32_t ms);

// Reads a line, without its newline: from the keyboard with a prompt and editing, or else from standard input. Returns
// false at the end of input, once interrupted, or after saying that the line does not fit.
bool shell_prompt(shell_call_t *call, const char *prompt, char *line, size_t capacity);

typedef struct {
    uint16_t columns, rows;
} shell_size_t;

// Returns zeroes unless out is a screen.
shell_size_t shell_size(shell_call_t *call);
