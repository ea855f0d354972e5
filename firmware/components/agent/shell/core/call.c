// What a running command can do, but for the keyboard.
#include <string.h>

#include "core.h"

static void write_why(void *context, const void *bytes, size_t size) {
    shell_call_t *call = context;
    if (!call->explaining) {
        shell_put_name(call->err, call->argc > 0 ? call->argv[0] : "sh");
        sink_print(call->err, ": ");
    }
    call->explaining = true;
    sink_put(call->err, (span_t){bytes, size});
}

sink_t shell_why(shell_call_t *call) {
    return (sink_t){write_why, call};
}

int shell_explain(shell_call_t *call) {
    sink_print(call->err, "%s", call->explaining ? "\n" : "");
    call->explaining = false;
    return SHELL_FAILED;
}

int shell_fail(shell_call_t *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sink_vprint(shell_why(call), format, &arguments);
    va_end(arguments);
    return shell_explain(call);
}

int shell_fail_file(shell_call_t *call, const char *path, claw_status_t status) {
    return shell_fail(call, "%s: %s", path,
                      status == CLAW_ABSENT ? "no such file or folder" : claw_status_text(status));
}

int shell_usage(shell_call_t *call) {
    sink_print(call->err, "usage: ");
    shell_put_usage(call->err, shell_command_named(call->shell, call->argv[0], NULL));
    sink_print(call->err, "\n");
    return SHELL_MISUSED;
}

void shell_put_name(sink_t sink, const char *name) {
    for (span_t rest = span_of(name); rest.size > 0;) {
        uint32_t code = 0;
        size_t size = utf8_decode(rest, &code);
        bool control = code < ' ' || (code >= 0x7F && code < 0xA0) || code == UTF8_REPLACEMENT;
        sink_put(sink, control ? span_of("?") : (span_t){rest.bytes, size});
        rest = (span_t){rest.bytes + size, rest.size - size};
    }
}

bool shell_path(shell_call_t *call, const char *word, char path[CLAW_PATH_BYTES]) {
    char joined[2 * CLAW_PATH_BYTES];
    if (word[0] == '\0' ||
        !text_format(joined, sizeof joined, "%s/%s", word[0] == '/' ? "" : call->scope->folder, word)) {
        shell_fail(call, "a path has 1 to %d bytes", CLAW_PATH_BYTES - 1);
        return false;
    }
    if (claw_user_path(span_of(joined), path, shell_why(call)) != CLAW_OK) {
        shell_explain(call);
        return false;
    }
    claw_entry_t entry;
    if (claw_names_folder(span_of(word)) && claw_stat(call->claw, path, &entry) == CLAW_OK && !entry.folder) {
        shell_fail(call, "%s is not a folder. Leave out the slash to name the file.", path);
        return false;
    }
    return true;
}

size_t shell_read_input(shell_call_t *call, shell_input_t *input, void *bytes, size_t capacity) {
    if (input == NULL || input->failed || shell_interrupted(call)) {
        return 0;
    }
    if (input->terminal != NULL) {
        return shell_terminal_read(call, input->terminal, bytes, capacity);
    }
    claw_status_t status = claw_read(input->file, input->offset, bytes, &capacity);
    if (status != CLAW_OK) {
        input->failed = true;
        shell_fail_file(call, "cannot read", status);
        return 0;
    }
    input->offset += (uint32_t)capacity;
    return capacity;
}

size_t shell_read(shell_call_t *call, void *bytes, size_t capacity) {
    return shell_read_input(call, call->in, bytes, capacity);
}

static uint32_t clock_ms(const claw_t *claw) {
    return claw->port.millis(claw->port.context);
}

void shell_limit_time(claw_t *claw, shell_scope_t *scope) {
    scope->began = clock_ms(claw);
    scope->allowed_ms = (uint32_t)claw_config_number(claw, "shell.seconds") * 1000;
}

static uint32_t time_left(const shell_call_t *call) {
    const shell_scope_t *scope = call->scope;
    if (scope->allowed_ms == 0) {
        return SHELL_FOREVER;
    }
    uint32_t spent = clock_ms(call->claw) - scope->began;
    return spent < scope->allowed_ms ? scope->allowed_ms - spent : 0;
}

bool shell_is_late(const shell_call_t *call) {
    return time_left(call) == 0;
}

bool shell_interrupted(shell_call_t *call) {
    const shell_port_t *port = &call->shell->port;
    if (port->yield != NULL) {
        port->yield(port->context);
    }
    return claw_stopped(call->claw) || shell_is_late(call);
}

bool shell_sleep(shell_call_t *call, uint32_t ms) {
    uint32_t left = time_left(call);
    claw_wait(call->claw, ms < left ? ms : left, claw_stopped);
    return !shell_interrupted(call);
}
