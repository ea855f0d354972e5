// What the shell's folders share. A function that takes a call and returns false has said why to its err.
#pragma once

#include "runtime/state.h"
#include "shell/state.h"

// registry.c

// Each folder's commands. The tables end with an entry that has no name.
extern const shell_command_t shell_builtin_commands[], shell_file_commands[], shell_text_commands[],
    shell_system_commands[], shell_app_commands[];

// Returns the commands one by one, and then NULL.
const shell_command_t *shell_command_at(const shell_t *shell, size_t index);

// Returns NULL if there is none. The context may be NULL.
const shell_command_t *shell_command_named(const shell_t *shell, const char *name, void **context);
void shell_put_usage(sink_t sink, const shell_command_t *command);

// scope.c

void shell_scope_reset(shell_scope_t *scope);

// Returns the size of the variable's name with which a text starts.
size_t shell_name_size(const char *text);

// Returns NULL if it is not set.
const char *shell_variable(const shell_scope_t *scope, span_t name);
bool shell_assign(shell_call_t *call, const char *assignment);
void shell_unset(shell_scope_t *scope, span_t name);

// lexer.c

typedef enum {
    SHELL_WORD,
    SHELL_FROM,
    SHELL_TO,
    SHELL_APPEND,
    SHELL_ERR_TO,
    SHELL_ERR_TO_OUT,
    SHELL_OUT_TO_ERR,
    SHELL_PIPE, // this and those below end a command
    SHELL_AND,
    SHELL_OR,
    SHELL_THEN,
    SHELL_END,
    SHELL_BAD,
} shell_token_kind_t;

typedef struct {
    shell_token_kind_t kind;
    span_t text; // a word or a redirection's file, with its quotes; for SHELL_BAD, what is wrong
} shell_token_t;

shell_token_t shell_lex(const char **at);

bool shell_is_assignment(const char *word);

// Returns NULL, or what is wrong with a line.
const char *shell_check_syntax(const char *line);

// set.c

typedef struct {
    uint8_t options;
    bool on;         // the last word began with a dash
    bool wants_name; // it had an o
} shell_set_t;

// Applies one argument of `set`, such as -eu, or returns false.
bool shell_set_take(shell_set_t *set, span_t word);
int shell_set(shell_call_t *call);

// expand.c

// Adds what a word stands for to the shell's words: nothing, one, or with a pattern several.
bool shell_expand(shell_frame_t *frame, span_t word, bool patterns);

// Adds the NULL that ends a command's words.
bool shell_end_words(shell_frame_t *frame);

// Matches a name against a pattern with * and ?, and if wanted with classes such as [a-z].
bool shell_glob(const char *pattern, const char *name, bool classes);

// streams.c

// Joins the command under way to its pipes. Call shell_close_streams whatever it returns.
bool shell_open_pipes(shell_frame_t *frame);
bool shell_redirect(shell_frame_t *frame, shell_token_t token);

// Returns the command's status, which a failed write changes.
int shell_close_streams(shell_frame_t *frame, int status);

// script.c

// Returns false, with the status set, if the line is too long or does not parse.
bool shell_load_line(shell_frame_t *frame, span_t line);

// Loads the script's next line, or returns false.
bool shell_next_line(shell_frame_t *frame);

// Starts the script argv[0], which runs once the command has returned. All of its lines are checked first.
int shell_start_script(shell_call_t *call, int argc, char **argv, bool own_scope, uint8_t options);

// run.c

// Returns NULL after saying that there are too many.
shell_frame_t *shell_push(shell_call_t *call);

// Reports whether the person typed this very command, at the device or on its cable.
bool shell_is_typed(const shell_call_t *call);

// call.c

// Starts the time that unattended work may take.
void shell_limit_time(claw_t *claw, shell_scope_t *scope);
bool shell_is_late(const shell_call_t *call);

// Reports a failure of storage, and returns SHELL_FAILED.
int shell_fail_file(shell_call_t *call, const char *path, claw_status_t status);

size_t shell_read_input(shell_call_t *call, shell_input_t *input, void *bytes, size_t capacity);

// Writes a name with its control characters replaced.
void shell_put_name(sink_t sink, const char *name);

// startup.c

uint32_t shell_poll_startup(claw_t *claw);

// commands/agent.c

// Runs a prompt, or a /command, as the agent's own console would.
int shell_chat(shell_call_t *call, const char *line);

// terminal/

extern const claw_channel_t shell_terminal_channel;

// Does the job that a terminal has posted.
void shell_terminal_work(const claw_job_t *job);
size_t shell_terminal_read(shell_call_t *call, shell_terminal_t *terminal, char *bytes, size_t capacity);

bool shell_remote_on_message(claw_t *claw, app_t *app, const message_t *message);
uint32_t shell_remote_tick(claw_t *claw, app_t *app);
