// A terminal's side on the dial's task, where lines are edited.
#include <string.h>

#include "internal.h"

#define GREETING "Agent Dial shell. Try help, or exit.\r\n"
#define WAITING "sh: waiting for another command or turn to end. Ctrl-C gives up."
#define PROMPT_BYTES 32

static void write_queued(void *context, const void *bytes, size_t size) {
    shell_queue_put(context, bytes, size);
}

static sink_t screen_of(shell_terminal_t *terminal) {
    return (sink_t){write_queued, &terminal->out};
}

static bool start_session(shell_t *shell, shell_terminal_t *terminal, bool plain) {
    claw_lock(shell->claw);
    bool is_free = !terminal->busy;
    if (is_free) {
        memset(terminal, 0, sizeof *terminal);
        terminal->shell = shell;
        terminal->open = true;
        terminal->plain = plain;
        shell_scope_reset(&terminal->scope);
    }
    claw_unlock(shell->claw);
    return is_free;
}

// The lock is held, and the job has not begun.
static void drop_job(shell_terminal_t *terminal, const char *why) {
    sink_print(screen_of(terminal), "%s%s", why, terminal->plain ? "\n" : "\r\n");
    terminal->out_is_error = terminal->plain;
    terminal->scope.status = SHELL_FAILED;
    terminal->busy = terminal->drawn = false;
    terminal->open = terminal->open && !terminal->plain;
    shell_editor_clear(&terminal->editor);
}

static void announce_wait(shell_terminal_t *terminal) {
    claw_lock(terminal->shell->claw);
    sink_print(screen_of(terminal), "%s" WAITING "%s", terminal->completing ? "\r\n" : "",
               terminal->plain ? "\n" : "\r\n");
    terminal->out_is_error = terminal->plain;
    claw_unlock(terminal->shell->claw);
}

static void post_job(shell_terminal_t *terminal) {
    claw_t *claw = terminal->shell->claw;
    claw_job_t job = {&shell_terminal_channel, (intptr_t)terminal, CLAW_COMMAND, span_of("shell"), 0};
    if (claw_queue_is_busy(claw)) {
        announce_wait(terminal);
    }
    if (claw_post(claw, &job) != CLAW_OK) {
        claw_lock(claw);
        drop_job(terminal, "sh: the dial's queue is full. Try again when it has caught up.");
        claw_unlock(claw);
    }
}

static void interrupt_job(shell_terminal_t *terminal) {
    claw_t *claw = terminal->shell->claw;
    if (claw_queue_cancel(claw, &shell_terminal_channel, (intptr_t)terminal)) {
        claw_lock(claw);
        drop_job(terminal, "^C");
        claw_unlock(claw);
    }
}

bool shell_terminal_open(shell_t *shell, shell_terminal_t *terminal, shell_size_t size) {
    if (!start_session(shell, terminal, false)) {
        return false;
    }
    terminal->size = size;
    sink_print(screen_of(terminal), GREETING);
    return true;
}

bool shell_terminal_run(shell_t *shell, shell_terminal_t *terminal, span_t line) {
    if (!start_session(shell, terminal, true)) {
        return false;
    }
    shell_editor_insert(&terminal->editor, line);
    terminal->busy = true;
    post_job(terminal);
    return true;
}

void shell_terminal_close(shell_terminal_t *terminal) {
    if (terminal->shell != NULL) {
        claw_lock(terminal->shell->claw);
        terminal->open = false;
        claw_unlock(terminal->shell->claw);
        interrupt_job(terminal);
    }
}

bool shell_terminal_is_open(shell_terminal_t *terminal) {
    if (terminal->shell == NULL) {
        return false;
    }
    claw_lock(terminal->shell->claw);
    bool open = terminal->open;
    claw_unlock(terminal->shell->claw);
    return open;
}

void shell_terminal_resize(shell_terminal_t *terminal, shell_size_t size) {
    claw_lock(terminal->shell->claw);
    terminal->size = size;
    claw_unlock(terminal->shell->claw);
}

size_t shell_terminal_type(shell_terminal_t *terminal, const void *bytes, size_t size) {
    if (terminal->shell == NULL) {
        return 0;
    }
    claw_t *claw = terminal->shell->claw;
    claw_lock(claw);
    bool interrupts = terminal->busy && !terminal->plain && memchr(bytes, CONTROL_KEY('C'), size) != NULL;
    if (interrupts) {
        terminal->in.size = 0; // what was typed ahead goes too
    } else {
        size = shell_queue_put(&terminal->in, bytes, size);
    }
    claw_unlock(claw);
    if (interrupts) {
        interrupt_job(terminal);
    }
    claw->port.wake(claw->port.context);
    return size;
}

static void write_prompt(const shell_terminal_t *terminal, char prompt[PROMPT_BYTES]) {
    const char *folder = terminal->scope.folder;
    char name[PROMPT_BYTES / 2];
    utf8_copy(name, sizeof name, span_of(strcmp(folder, CLAW_USER_HOME) == 0 ? "~" : strrchr(folder, '/') + 1));
    text_format(prompt, PROMPT_BYTES, "%s%s ", terminal->chatting ? "claw" : name, terminal->chatting ? ">" : " $");
}

// Acts on a key that did more than change the line. Returns true if that makes a job.
static bool conclude(shell_terminal_t *terminal, shell_edit_t edit, const char *prompt) {
    shell_editor_t *editor = &terminal->editor;
    sink_t screen = screen_of(terminal);
    terminal->completing = edit == EDIT_COMPLETE;
    if (edit == EDIT_COMPLETE) {
        return !terminal->chatting;
    }
    if (edit == EDIT_CLEARED) {
        sink_print(screen, "\x1b[H\x1b[2J");
        return false;
    }
    sink_print(screen, "\r%s%s%s\x1b[K\r\n", prompt, editor->line, edit == EDIT_CANCELLED ? "^C" : "");
    if (edit == EDIT_ENTERED && editor->size > 0) {
        shell_editor_remember(editor);
        return true;
    }
    shell_editor_clear(editor);
    if (edit == EDIT_ENDED) {
        terminal->open = terminal->chatting;
        terminal->chatting = false;
    }
    return false;
}

// Edits with the keys that wait. The lock is held and the queue is empty, so what this draws fits.
static bool edit_line(shell_terminal_t *terminal) {
    char prompt[PROMPT_BYTES];
    write_prompt(terminal, prompt);
    while (!terminal->busy && terminal->out.size == 0) {
        int32_t key = shell_take_key(terminal);
        if (key == SHELL_KEY_NONE) {
            break;
        }
        shell_edit_t edit = shell_edit(&terminal->editor, key);
        terminal->drawn = false;
        terminal->busy = edit != EDIT_GOES_ON && conclude(terminal, edit, prompt);
    }
    if (!terminal->busy && !terminal->drawn && terminal->out.size == 0) {
        shell_editor_draw(&terminal->editor, prompt, terminal->size.columns, screen_of(terminal));
        terminal->drawn = true;
    }
    return terminal->busy;
}

size_t shell_terminal_take(shell_terminal_t *terminal, void *bytes, size_t capacity, bool *error) {
    claw_t *claw = terminal->shell->claw;
    claw_lock(claw);
    bool idle = terminal->open && !terminal->busy && !terminal->plain && terminal->out.size == 0;
    bool posts = idle && edit_line(terminal);
    claw_unlock(claw);
    if (posts) {
        post_job(terminal);
    }
    claw_lock(claw);
    *error = terminal->out_is_error;
    size_t size = shell_queue_take(&terminal->out, bytes, capacity);
    bool awaited = size > 0 && terminal->busy;
    claw_unlock(claw);
    if (awaited) {
        claw->port.wake(claw->port.context);
    }
    return size;
}

size_t shell_terminal_show(shell_terminal_t *terminal, void *bytes, size_t capacity) {
    bool error = false;
    return terminal->shell != NULL ? shell_terminal_take(terminal, bytes, capacity, &error) : 0;
}
