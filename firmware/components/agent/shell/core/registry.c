// The one list of commands.
#include <string.h>

#include "core.h"
#include "shell.h"

static const shell_extension_t default_extensions[] = {
    {.commands = shell_file_commands},   {.commands = shell_text_commands}, {.commands = shell_builtin_commands},
    {.commands = shell_system_commands}, {.commands = shell_app_commands},  {0},
};

void shell_init(shell_t *shell, claw_t *claw, const shell_port_t *port, const shell_extension_t *extensions) {
    memset(shell, 0, sizeof *shell);
    shell->claw = claw;
    shell->port = *port;
    shell->extensions = extensions;
    claw->more = shell;
}

shell_t *shell_of(claw_t *claw) {
    return claw->more;
}

void *shell_extension_context(const shell_t *shell, const shell_command_t *commands) {
    for (const shell_extension_t *extension = shell->extensions; extension != NULL && extension->commands != NULL;
         extension++) {
        if (extension->commands == commands) {
            return extension->context;
        }
    }
    return NULL;
}

// Counts *index down past the commands of these extensions.
static const shell_command_t *command_among(const shell_extension_t *extension, size_t *index) {
    for (; extension != NULL && extension->commands != NULL; extension++) {
        CLAW_EACH(const shell_command_t, command, extension->commands) {
            if ((*index)-- == 0) {
                return command;
            }
        }
    }
    return NULL;
}

const shell_command_t *shell_command_at(const shell_t *shell, size_t index) {
    const shell_command_t *command = command_among(default_extensions, &index);
    return command != NULL ? command : command_among(shell->extensions, &index);
}

static const shell_command_t *command_called(const shell_extension_t *extension, const char *name, void **context) {
    for (; extension != NULL && extension->commands != NULL; extension++) {
        CLAW_EACH(const shell_command_t, command, extension->commands) {
            if (strcmp(command->name, name) == 0) {
                if (context != NULL) {
                    *context = extension->context;
                }
                return command;
            }
        }
    }
    return NULL;
}

const shell_command_t *shell_command_named(const shell_t *shell, const char *name, void **context) {
    const shell_command_t *command = command_called(default_extensions, name, context);
    return command != NULL ? command : command_called(shell->extensions, name, context);
}

void shell_put_usage(sink_t sink, const shell_command_t *command) {
    bool bare = command->usage == NULL || command->usage[0] == '\0';
    sink_print(sink, "%s%s%s", command->name, bare ? "" : " ", bare ? "" : command->usage);
}
