// A terminal's side on the agent's task, where its commands write to the screen and wait for keys.
#include <string.h>

#include "card.h"
#include "internal.h"

// How long an interrupted command's remaining output waits for a terminal that has stopped reading.
#define STALL_MS 1000

static shell_terminal_t *terminal_of(const claw_job_t *job) {
    return (shell_terminal_t *)(intptr_t)job->address; // NOLINT(performance-no-int-to-ptr): that is its address.
}

static void wake_owner(claw_t *claw) {
    claw->port.wake_dial(claw->port.context);
}

// Returns how many bytes were queued. A closed terminal discards them all.
static size_t offer_output(shell_terminal_t *terminal, span_t bytes, bool error) {
    claw_t *claw = terminal->shell->claw;
    claw_lock(claw);
    bool first = terminal->out.size == 0;
    terminal->out_is_error = first ? error : terminal->out_is_error;
    size_t taken = terminal->out_is_error == error ? shell_queue_put(&terminal->out, bytes.bytes, bytes.size) : 0;
    taken = terminal->open ? taken : bytes.size;
    claw_unlock(claw);
    if (first || taken < bytes.size) {
        wake_owner(claw);
    }
    return taken;
}

static void put_output(shell_terminal_t *terminal, span_t bytes, bool error) {
    claw_t *claw = terminal->shell->claw;
    while (bytes.size > 0 && !terminal->stalled) {
        size_t taken = offer_output(terminal, bytes, error);
        bytes = (span_t){bytes.bytes + taken, bytes.size - taken};
        if (taken == 0) {
            uint32_t began = claw->port.millis(claw->port.context);
            claw->port.wait(claw->port.context, STALL_MS);
            terminal->stalled = claw_stopped(claw) && claw->port.millis(claw->port.context) - began >= STALL_MS;
        }
    }
}

static void write_screen(void *context, const void *bytes, size_t size) {
    shell_terminal_t *terminal = context;
    for (const char *at = bytes, *end = at + size; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        put_output(terminal, (span_t){at, (size_t)((newline != NULL ? newline : end) - at)}, false);
        put_output(terminal, span_of(newline != NULL ? "\r\n" : ""), false);
        // A command that ends on an escape sequence has put the cursor where it wants it.
        terminal->mid_line = newline == NULL && memchr(at, SHELL_KEY_ESCAPE, (size_t)(end - at)) == NULL;
        at = newline != NULL ? newline + 1 : end;
    }
}

static void write_stdout(void *context, const void *bytes, size_t size) {
    put_output(context, (span_t){bytes, size}, false);
}

static void write_stderr(void *context, const void *bytes, size_t size) {
    put_output(context, (span_t){bytes, size}, true);
}

static sink_t errors_of(shell_terminal_t *terminal) {
    return (sink_t){terminal->plain ? write_stderr : write_screen, terminal};
}

static shell_size_t size_of(shell_terminal_t *terminal) {
    claw_lock(terminal->shell->claw);
    shell_size_t size = terminal->size;
    claw_unlock(terminal->shell->claw);
    return size;
}

shell_size_t shell_size(shell_call_t *call) {
    return call->on_screen ? size_of(call->terminal) : (shell_size_t){0};
}

int32_t shell_key(shell_call_t *call, uint32_t ms) {
    claw_t *claw = call->claw;
    uint32_t began = claw->port.millis(claw->port.context);
    while (call->terminal != NULL && !call->terminal->plain && !shell_interrupted(call)) {
        claw_lock(claw);
        int32_t key = shell_take_key(call->terminal);
        claw_unlock(claw);
        uint32_t waited = claw->port.millis(claw->port.context) - began;
        if (key != SHELL_KEY_NONE) {
            wake_owner(claw); // there is room for more
            return key == CONTROL_KEY('C') && claw_stop(claw) ? SHELL_KEY_GONE : key;
        }
        if (ms != SHELL_FOREVER && waited >= ms) {
            return SHELL_KEY_NONE;
        }
        claw->port.wait(claw->port.context, ms == SHELL_FOREVER ? LIMIT_PING_MS : ms - waited);
    }
    return SHELL_KEY_GONE;
}

// Leaves a typed line in the editor, or returns false.
static bool type_line(shell_call_t *call, shell_terminal_t *terminal, const char *prompt) {
    shell_editor_t *editor = &terminal->editor;
    sink_t screen = {write_screen, terminal};
    sink_print(screen, "%s", terminal->mid_line ? "\n" : "");
    shell_editor_clear(editor);
    for (;;) {
        int32_t key = shell_key(call, 0);
        if (key == SHELL_KEY_NONE) {
            shell_editor_draw(editor, prompt, size_of(terminal).columns, screen);
            key = shell_key(call, SHELL_FOREVER);
        }
        shell_edit_t edit = key == SHELL_KEY_GONE ? EDIT_CANCELLED : shell_edit(editor, key);
        if (edit == EDIT_COMPLETE) {
            shell_editor_insert(editor, span_of("\t"));
        } else if (edit != EDIT_GOES_ON && edit != EDIT_CLEARED) {
            sink_print(screen, "\r%s%s\x1b[K\n", prompt, editor->line);
            if (edit != EDIT_ENTERED || !shell_editor_is_full(editor)) {
                return edit == EDIT_ENTERED;
            }
            sink_print(screen, "That line was dropped: a line has %d bytes at most.\n", LIMIT_SHELL_LINE_BYTES);
            shell_editor_clear(editor);
        }
    }
}

static size_t read_stream(shell_call_t *call, shell_terminal_t *terminal, char *bytes, size_t capacity) {
    claw_t *claw = call->claw;
    while (!shell_interrupted(call)) {
        claw_lock(claw);
        size_t size = shell_queue_take(&terminal->in, bytes, capacity);
        bool ended = terminal->in_ended;
        terminal->in_wanted = true;
        claw_unlock(claw);
        if (size > 0 || ended) {
            return size;
        }
        wake_owner(claw);
        claw->port.wait(claw->port.context, LIMIT_PING_MS);
    }
    return 0;
}

size_t shell_terminal_read(shell_call_t *call, shell_terminal_t *terminal, char *bytes, size_t capacity) {
    if (terminal->plain) {
        return read_stream(call, terminal, bytes, capacity);
    }
    if (terminal->served == 0 && !type_line(call, terminal, "")) {
        return 0;
    }
    size_t left = terminal->editor.size + 1 - terminal->served;
    size_t size = left < capacity ? left : capacity;
    memcpy(bytes, terminal->editor.line + terminal->served, size);
    terminal->served = size < left ? terminal->served + size : 0;
    if (size == left) {
        bytes[size - 1] = '\n'; // in place of the terminator
    }
    return size;
}

bool shell_prompt(shell_call_t *call, const char *prompt, char *line, size_t capacity) {
    shell_terminal_t *terminal = call->in != NULL ? call->in->terminal : NULL;
    text_buffer_t buffer = text_buffer(line, capacity);
    bool any = false;
    if (terminal != NULL && !terminal->plain) {
        any = type_line(call, terminal, prompt);
        shell_editor_remember(&terminal->editor);
        sink_put(text_buffer_sink(&buffer), span_of(terminal->editor.line));
    } else {
        for (char byte = '\0'; byte != '\n' && shell_read(call, &byte, 1) == 1; any = true) {
            sink_put(text_buffer_sink(&buffer), (span_t){&byte, byte != '\n' && byte != '\r'});
        }
    }
    if (buffer.cut) {
        shell_fail(call, "a line has %u bytes at most", (unsigned)capacity - 1);
    }
    return any && !buffer.cut && !shell_interrupted(call);
}

static void chat(shell_call_t *call, shell_terminal_t *terminal) {
    char line[sizeof terminal->editor.line]; // since the editor may be used meanwhile
    memcpy(line, terminal->editor.line, sizeof line);
    if (span_is_among(span_trim(span_of(line)), "exit, /exit")) {
        terminal->chatting = false;
    } else if (shell_editor_is_full(&terminal->editor)) {
        shell_fail(call, "a line has %d bytes at most", LIMIT_SHELL_LINE_BYTES);
    } else {
        shell_chat(call, line);
    }
}

void shell_terminal_work(const claw_job_t *job) {
    shell_terminal_t *terminal = terminal_of(job);
    shell_editor_t *editor = &terminal->editor;
    shell_input_t in = {.terminal = terminal};
    shell_call_t call = {.shell = terminal->shell,
                         .claw = terminal->shell->claw,
                         .out = {terminal->plain ? write_stdout : write_screen, terminal},
                         .err = errors_of(terminal),
                         .in = &in,
                         .scope = &terminal->scope,
                         .terminal = terminal,
                         .on_screen = !terminal->plain};
    if (!shell_terminal_is_open(terminal)) {
        return;
    }
    if (terminal->completing) {
        shell_complete(&call, editor);
    } else if (terminal->chatting) {
        chat(&call, terminal);
    } else {
        shell_exec(&call, (span_t){editor->line, editor->size}, call.out, call.err);
    }
}

static void terminal_asks(claw_t *claw, const claw_job_t *job, const claw_question_t *question) {
    (void)claw;
    shell_terminal_t *terminal = terminal_of(job);
    span_t title = span_of("A question");
    card_find(question->card, CARD_TITLE, &title);
    sink_print(errors_of(terminal), "%sAnswer on the dial: %.*s\n", terminal->mid_line ? "\n" : "", (int)title.size,
               title.bytes);
}

static void terminal_job_ends(claw_t *claw, const claw_job_t *job, const char *failure) {
    (void)failure;
    shell_terminal_t *terminal = terminal_of(job);
    bool stopped = claw_stopped(claw);
    if (!terminal->plain && (stopped || terminal->mid_line)) {
        sink_print(errors_of(terminal), "%s\n", stopped ? "^C" : "");
    }
    if (!terminal->completing) {
        shell_editor_clear(&terminal->editor);
    }
    terminal->scope.status = stopped ? SHELL_INTERRUPTED : terminal->scope.status;
    terminal->served = 0;
    terminal->drawn = terminal->stalled = false;
    claw_lock(claw);
    terminal->open = terminal->open && !terminal->plain && !terminal->leaving;
    terminal->busy = false;
    claw_unlock(claw);
    wake_owner(claw);
}

const claw_channel_t shell_terminal_channel = {
    .name = "terminal", .cable = true, .ask = terminal_asks, .end = terminal_job_ends};
