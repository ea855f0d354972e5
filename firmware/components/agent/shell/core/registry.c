// The one list of commands.
#include <string.h>

#include "core.h"
#include "shell.h"

static const shell_wing_t standard_wings[] = {
    {.commands = shell_file_commands},   {.commands = shell_text_commands}, {.commands = shell_builtin_commands},
    {.commands = shell_system_commands}, {.commands = shell_app_commands},  {0},
};

void shell_init(shell_t *shell, claw_t *claw, const shell_port_t *port, const shell_wing_t *wings) {
    memset(shell, 0, sizeof *shell);
    shell->claw = claw;
    shell->port = *port;
    shell->wings = wings;
    claw->more = shell;
}

shell_t *shell_of(claw_t *claw) {
    return claw->more;
}

void *shell_wing_context(const shell_t *shell, const shell_command_t *commands) {
    for (const shell_wing_t *wing = shell->wings; wing != NULL && wing->commands != NULL; wing++) {
        if (wing->commands == commands) {
            return wing->context;
        }
    }
    return NULL;
}

// Counts *index down past the commands of these wings.
static const shell_command_t *command_among(const shell_wing_t *wing, size_t *index, void **context) {
    for (; wing != NULL && wing->commands != NULL; wing++) {
        CLAW_EACH(const shell_command_t, command, wing->commands) {
            if ((*index)-- > 0) {
                continue;
            }
            if (context != NULL) {
                *context = wing->context;
            }
            return command;
        }
    }
    return NULL;
}

const shell_command_t *shell_command_at(const shell_t *shell, size_t index, void **context) {
    const shell_command_t *command = command_among(standard_wings, &index, context);
    return command != NULL ? command : command_among(shell->wings, &index, context);
}

const shell_command_t *shell_command_named(const shell_t *shell, const char *name, void **context) {
    for (size_t i = 0;; i++) {
        const shell_command_t *command = shell_command_at(shell, i, context);
        if (command == NULL || strcmp(command->name, name) == 0) {
            return command;
        }
    }
}

void shell_put_usage(sink_t sink, const shell_command_t *command) {
    bool bare = command->usage == NULL || command->usage[0] == '\0';
    claw_print(sink, "%s%s%s", command->name, bare ? "" : " ", bare ? "" : command->usage);
}
