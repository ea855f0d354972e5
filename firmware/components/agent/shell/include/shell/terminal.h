// A terminal: bytes in, bytes out. Its owner calls these on the dial's task, and none of them blocks.
//
// Lines are edited here, and only a finished line becomes a job, so an idle terminal holds nothing up.
//
// Input is UTF-8 with xterm's keys: CR, DEL, control characters, ESC [ A B C D H F, and ESC [ 3 5 6 ~. Hand over a
// key's bytes in one call, since an ESC that ends a call is the Escape key.
//
// Output is UTF-8 with CR, LF (always after a CR), BS, TAB and BEL. The shell itself uses ESC [ with A B C D H J K m,
// and ?25 and ?1049 with h and l. It expects a full row to wrap only when the next character comes. Commands may send
// anything, so ignore what you do not know.
#pragma once

#include "shell/state.h"

// Starts a session for a person who is at the device or on its cable, and greets them. The owner keeps the memory,
// which starts as zeroes. Returns false while a command of that memory's last session is still ending.
bool shell_terminal_open(shell_t *shell, shell_terminal_t *terminal, shell_size_t size);

// Ends the session, and interrupts its command.
void shell_terminal_close(shell_terminal_t *terminal);

// Returns false before the first open, after a close, and once the person has left with `exit` or Ctrl-D.
bool shell_terminal_is_open(shell_terminal_t *terminal);

void shell_terminal_resize(shell_terminal_t *terminal, shell_size_t size);

// Takes typed bytes, and returns how many found room.
size_t shell_terminal_type(shell_terminal_t *terminal, const void *bytes, size_t size);

// Returns bytes for the screen, which may end inside a character or a sequence. Call it until it returns zero, after
// typing and at every tick: a command waits while its output lies unread, and calls wake_dial when there is more.
size_t shell_terminal_show(shell_terminal_t *terminal, void *bytes, size_t capacity);
