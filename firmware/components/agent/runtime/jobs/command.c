// Finding and running the commands that modules declare.
#include "runtime/state.h"

static const claw_command_t *find_command(claw_t *claw, span_t name) {
    CLAW_EACH_MODULE(claw, module) {
        CLAW_EACH(const claw_command_t, command, module->commands) {
            if (span_is(name, command->name)) {
                return command;
            }
        }
    }
    return NULL;
}

static bool may_run(const claw_t *claw, const claw_command_t *command) {
    const claw_job_t *job = &claw->job;
    return !command->cable_only || (job->channel->cable && job->kind == CLAW_COMMAND);
}

bool claw_command_run(claw_t *claw, span_t line, sink_t out, sink_t why) {
    const claw_command_t *command = find_command(claw, span_word(&line));
    if (command == NULL) {
        sink_print(why, "There is no such command. `help` lists them.");
        return false;
    }
    if (!may_run(claw, command)) {
        sink_print(why, "%s works only from the computer: agent-dial claw %s", command->name, command->name);
        return false;
    }
    return command->run(claw, span_trim(line), out, why);
}

static void write_usage(sink_t sink, const claw_command_t *command) {
    bool plain = command->usage == NULL || command->usage[0] == '\0';
    sink_print(sink, "%s%s%s", command->name, plain ? "" : " ", plain ? "" : command->usage);
}

bool claw_usage(claw_t *claw, const char *command, sink_t why) {
    sink_print(why, "Usage: ");
    write_usage(why, find_command(claw, span_of(command)));
    return false;
}

bool claw_help_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    (void)rest, (void)why;
    CLAW_EACH_MODULE(claw, module) {
        CLAW_EACH(const claw_command_t, command, module->commands) {
            if (may_run(claw, command)) {
                sink_print(out, "/");
                write_usage(out, command);
                sink_print(out, "\n    %s\n", command->help);
            }
        }
    }
    return true;
}
