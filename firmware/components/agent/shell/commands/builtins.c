// The commands that are about the shell itself.
#include <string.h>

#include "commands.h"

int shell_true(shell_call_t *call) {
    return shell_answer(call, true);
}

static int answer_false(shell_call_t *call) {
    return shell_answer(call, false);
}

static int run_script(shell_call_t *call) {
    bool own_scope = strcmp(call->argv[0], "sh") == 0;
    shell_set_t set = {0};
    while (own_scope && call->argc > 1 && (set.wants_name || call->argv[1][0] == '-')) {
        if (!shell_set_take(&set, span_of(shell_shift(call)))) {
            return shell_usage(call);
        }
    }
    if (call->argc < 2 || call->argv[1][0] == '-') {
        return shell_usage(call);
    }
    return shell_start_script(call, call->argc - 1, call->argv + 1, own_scope, set.options);
}

static int leave(shell_call_t *call) {
    shell_t *shell = call->shell;
    int64_t status = call->scope->status;
    if (call->argc > 2 || (call->argc == 2 && !span_to_number(span_of(call->argv[1]), &status))) {
        return shell_usage(call);
    }
    shell->work->frames[shell->depth - 1].ended = true;
    if (shell->depth == 1 && call->terminal != NULL) {
        call->terminal->leaving = true;
    }
    return (uint8_t)status;
}

static int list_variables(shell_call_t *call) {
    if (call->argc > 1) {
        return shell_usage(call);
    }
    for (const char *entry = call->scope->variables; *entry != '\0'; entry += strlen(entry) + 1) {
        sink_print(call->out, "%s\n", entry);
    }
    return SHELL_OK;
}

// Scripts see every variable, so a bare name has nothing left to do.
static int export_variables(shell_call_t *call) {
    for (int i = 1; i < call->argc; i++) {
        const char *rest = call->argv[i] + shell_name_size(call->argv[i]);
        if (rest == call->argv[i] || (*rest != '=' && *rest != '\0')) {
            return shell_usage(call);
        }
        if (*rest == '=' && !shell_assign(call, call->argv[i])) {
            return SHELL_FAILED;
        }
    }
    return SHELL_OK;
}

static int unset_variables(shell_call_t *call) {
    for (int i = 1; i < call->argc; i++) {
        shell_unset(call->scope, span_of(call->argv[i]));
    }
    return SHELL_OK;
}

static int list_history(shell_call_t *call) {
    const shell_editor_t *editor = &call->terminal->editor;
    unsigned number = 1;
    for (size_t at = 0; at < editor->history_size; at += strlen(editor->history + at) + 1) {
        sink_print(call->out, "%3u  %s\n", number++, editor->history + at);
    }
    return SHELL_OK;
}

static int show_history(shell_call_t *call) {
    return call->terminal != NULL ? list_history(call) : shell_fail(call, "only a terminal has a history");
}

static int identify(shell_call_t *call) {
    bool all = call->argc > 1;
    for (int i = 1; i < call->argc; i++) {
        bool known = shell_command_named(call->shell, call->argv[i], NULL) != NULL;
        sink_print(known ? call->out : call->err, "%s is %s\n", call->argv[i], known ? "built in" : "not a command");
        all = all && known;
    }
    return shell_answer(call, all);
}

static void list_names(shell_call_t *call) {
    size_t columns = call->on_screen ? shell_size(call).columns : 80;
    size_t column = 0;
    const shell_command_t *command = NULL;
    for (size_t i = 0; (command = shell_command_at(call->shell, i)) != NULL; i++) {
        bool wraps = column + strlen(command->name) >= columns;
        sink_print(call->out, "%s%s", wraps ? "\n" : column > 0 ? " " : "", command->name);
        column = (wraps ? 0 : column) + strlen(command->name) + 1;
    }
    sink_print(call->out, "\n\nhelp NAME explains one.\n");
}

static int explain_commands(shell_call_t *call) {
    if (call->argc == 1) {
        list_names(call);
    }
    for (int i = 1; i < call->argc; i++) {
        const shell_command_t *command = shell_command_named(call->shell, call->argv[i], NULL);
        if (command == NULL) {
            return shell_fail(call, "%s is not a command", call->argv[i]);
        }
        shell_put_usage(call->out, command);
        sink_print(call->out, "\n    %s\n", command->help);
    }
    return SHELL_OK;
}

const shell_command_t shell_builtin_commands[] = {
    {"sh", "[-eux] FILE [ARG...]", "Runs a script. So does a path with a slash.", run_script, false},
    {"source", "FILE [ARG...]", "Runs a script, and keeps its folder and variables.", run_script, false},
    {".", "FILE [ARG...]", "Is source.", run_script, false},
    {"set", "[-+eux] [-+o pipefail]", "With -e, stops at a failed command; with -u, at an unset variable.", shell_set,
     false},
    {"exit", "[STATUS]", "Ends the script, or leaves the shell.", leave, false},
    {"test", "[!] -efdsnz WORD | A = != -eq -ne -lt -le -gt -ge B", "Tests one condition.", shell_test, false},
    {"[", "CONDITION ]", "Is test.", shell_test, false},
    {"true", "", "Succeeds.", shell_true, false},
    {"false", "", "Fails.", answer_false, false},
    {"env", "", "Lists the variables.", list_variables, false},
    {"export", "NAME=VALUE...", "Sets variables.", export_variables, false},
    {"unset", "NAME...", "Removes variables.", unset_variables, false},
    {"history", "", "Lists the last lines that were typed.", show_history, false},
    {"which", "NAME...", "Says whether there is such a command.", identify, false},
    {"type", "NAME...", "Is which.", identify, false},
    {"help", "[NAME...]", "Lists the commands, or explains some.", explain_commands, false},
    {0},
};
