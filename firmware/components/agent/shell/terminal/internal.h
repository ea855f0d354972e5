// What the terminal's files share.
#pragma once

#include "../core/core.h"
#include "runtime/queue.h"
#include "shell/terminal.h"

#define CONTROL_KEY(letter) ((letter) - 'A' + 1)

// keys.c. The caller holds the lock.

// Each returns how many bytes it moved. With no place for them, queue_take drops them.
size_t shell_queue_put(shell_queue_t *queue, const void *bytes, size_t size);
size_t shell_queue_take(shell_queue_t *queue, void *bytes, size_t capacity);

// Returns the next whole key, or SHELL_KEY_NONE.
int32_t shell_take_key(shell_terminal_t *terminal);

// editor.c

typedef enum { EDIT_GOES_ON, EDIT_ENTERED, EDIT_COMPLETE, EDIT_ENDED, EDIT_CANCELLED, EDIT_CLEARED } shell_edit_t;

shell_edit_t shell_edit(shell_editor_t *editor, int32_t key);
void shell_editor_insert(shell_editor_t *editor, span_t text);
void shell_editor_clear(shell_editor_t *editor);
void shell_editor_remember(shell_editor_t *editor);

// Reports whether the line is too long, in which case keys may have been lost.
bool shell_editor_is_full(const shell_editor_t *editor);

// Draws the line on one row, scrolled so that the cursor shows.
void shell_editor_draw(const shell_editor_t *editor, const char *prompt, size_t columns, sink_t sink);

// terminal.c

// Starts a session with no screen, which runs one line and ends.
bool shell_terminal_run(shell_t *shell, shell_terminal_t *terminal, span_t line);

// Is shell_terminal_show, and says whether the bytes are errors.
size_t shell_terminal_take(shell_terminal_t *terminal, void *bytes, size_t capacity, bool *error);

// complete.c

void shell_complete(shell_call_t *call, shell_editor_t *editor);
