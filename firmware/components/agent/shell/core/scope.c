// The working folder and the variables.
#include <string.h>

#include "core.h"

void shell_scope_reset(shell_scope_t *scope) {
    *scope = (shell_scope_t){.folder = CLAW_USER_HOME, .variables = "HOME=" CLAW_USER_HOME};
}

size_t shell_name_size(const char *text) {
    bool digit = text[0] >= '0' && text[0] <= '9';
    return digit ? 0 : strspn(text, "_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz");
}

// Returns where a variable is, or where the last one ends.
static size_t variable_offset(const shell_scope_t *scope, span_t name) {
    const char *entry = scope->variables;
    while (*entry != '\0' && (strncmp(entry, name.bytes, name.size) != 0 || entry[name.size] != '=')) {
        entry += strlen(entry) + 1;
    }
    return (size_t)(entry - scope->variables);
}

static size_t entry_size(const char *entry) {
    return *entry == '\0' ? 0 : strlen(entry) + 1;
}

const char *shell_variable(const shell_scope_t *scope, span_t name) {
    if (span_is(name, "PWD")) {
        return scope->folder;
    }
    const char *entry = scope->variables + variable_offset(scope, name);
    return *entry != '\0' ? entry + name.size + 1 : NULL;
}

void shell_unset(shell_scope_t *scope, span_t name) {
    size_t at = variable_offset(scope, name);
    size_t size = entry_size(scope->variables + at);
    memmove(scope->variables + at, scope->variables + at + size, sizeof scope->variables - at - size);
    memset(scope->variables + sizeof scope->variables - size, 0, size);
}

bool shell_assign(shell_call_t *call, const char *assignment) {
    shell_scope_t *scope = call->scope;
    span_t name = {assignment, shell_name_size(assignment)};
    size_t others = variable_offset(scope, span_of("")) - entry_size(scope->variables + variable_offset(scope, name));
    if (others + entry_size(assignment) >= sizeof scope->variables) {
        shell_fail(call, "no room: all variables share %u bytes. Unset one, or use a file.",
                   (unsigned)sizeof scope->variables);
        return false;
    }
    shell_unset(scope, name);
    memcpy(scope->variables + others, assignment, entry_size(assignment));
    return true;
}
