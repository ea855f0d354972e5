// Commands, which need no model.
#include "agent.h"
#include "claw/guard.h"

#define ARGUMENTS_PATH CLAW_TMP "/arguments.json"

static const claw_command_t *find_command(claw_t *claw, span_t name) {
    CLAW_EACH_PART(claw, part) {
        CLAW_EACH(const claw_command_t, command, part->commands) {
            if (span_is(name, command->name)) {
                return command;
            }
        }
    }
    return NULL;
}

static bool may_run(const claw_t *claw, const claw_command_t *command) {
    const claw_job_t *job = &claw->agent.job;
    return !command->cable_only || (job->channel->cable && job->kind == CLAW_COMMAND);
}

bool claw_command_run(claw_t *claw, span_t line, sink_t out, sink_t why) {
    const claw_command_t *command = find_command(claw, claw_word(&line));
    if (command == NULL) {
        claw_print(why, "There is no such command. `help` lists them.");
        return false;
    }
    if (!may_run(claw, command)) {
        claw_print(why, "%s works only from the computer: agent-dial claw %s", command->name, command->name);
        return false;
    }
    return command->run(claw, claw_trim(line), out, why);
}

static void write_usage(sink_t sink, const claw_command_t *command) {
    bool plain = command->usage == NULL || command->usage[0] == '\0';
    claw_print(sink, "%s%s%s", command->name, plain ? "" : " ", plain ? "" : command->usage);
}

bool claw_usage(claw_t *claw, const char *command, sink_t why) {
    claw_print(why, "Usage: ");
    write_usage(why, find_command(claw, span_of(command)));
    return false;
}

static bool help_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    (void)rest, (void)why;
    CLAW_EACH_PART(claw, part) {
        CLAW_EACH(const claw_command_t, command, part->commands) {
            if (may_run(claw, command)) {
                claw_print(out, "/");
                write_usage(out, command);
                claw_print(out, "\n    %s\n", command->help);
            }
        }
    }
    return true;
}

static bool new_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    (void)rest;
    return claw_session_command(claw, span_of("new"), out, why);
}

static bool stats_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    (void)rest, (void)why;
    claw_report(claw, out);
    return true;
}

// Tools read their arguments from a string in a file, so that is where these go.
static claw_status_t stage_arguments(claw_t *claw, span_t arguments, claw_call_t *call) {
    claw_writer_t writer;
    claw_create(claw, &writer, ARGUMENTS_PATH);
    json_writer_t json = {.sink = claw_writer_sink(&writer)};
    claw_put(json_begin_string(&json, NULL), arguments.size > 0 ? arguments : span_of("{}"));
    json_end_string(&json);
    call->arguments = (claw_extent_t){1, writer.size - 2};
    claw_status_t status = claw_commit(&writer);
    return status == CLAW_OK ? claw_open(claw, &call->file, ARGUMENTS_PATH) : status;
}

static bool tool_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    // Away from the cable a tool asks just as it does for the model.
    claw_job_t *job = &claw->agent.job;
    job->kind = job->channel->cable ? job->kind : CLAW_SCRIPT;
    char name[CLAW_NAME_BYTES];
    utf8_copy(name, sizeof name, claw_word(&rest));
    if (name[0] == '\0') {
        for (claw_tools_t cursor = {0}; claw_tools_next(claw, &cursor);) {
            claw_print(out, "%s\n", cursor.name);
        }
        return true;
    }
    claw_buffer_t result = claw_buffer(claw->agent.result, sizeof claw->agent.result);
    claw_call_t call = {.claw = claw, .name = name, .result = claw_buffer_sink(&result)};
    if (!claw_stored(claw, stage_arguments(claw, claw_trim(rest), &call), why)) {
        return false;
    }
    bool done = claw_tool_run(&call);
    claw_close(call.file);
    claw_put(done ? out : why, (span_t){result.bytes, result.size});
    return done;
}

static bool reboot_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    (void)rest, (void)why;
    claw->agent.restarting = true;
    claw_print(out, "Restarting.\n");
    return true;
}

// The agent's own folders are one deep.
static bool erase_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    if (!span_is(rest, "confirm")) {
        return claw_usage(claw, "erase", why);
    }
    char path[CLAW_PATH_BYTES];
    bool erased = true;
    for (claw_entry_t entry = {0}; claw_next_entry(claw, CLAW_HOME, &entry);) {
        claw_format(path, sizeof path, CLAW_HOME "/%s", entry.name);
        if (entry.folder) {
            claw_empty_folder(claw, path);
        }
        erased = claw_remove(claw, path) == CLAW_OK && erased;
    }
    claw_configure(claw);
    claw_print(erased ? out : why, "%s",
               erased ? "Erased. The files in " CLAW_USER_HOME " are still there.\n"
                      : "Some files could not be removed.");
    return erased;
}

const claw_command_t claw_agent_commands[] = {
    {"help", "", "Lists the commands.", false, help_command},
    {"new", "", "Starts a new conversation.", false, new_command},
    {"session", "list | show [N] | new | use N | rm N", "Manages conversations.", false, claw_session_command},
    {"stats", "", "Shows memory, storage and usage.", false, stats_command},
    {"config", "show [KEY] | set KEY VALUE | unset KEY", "Shows or changes settings.", true, claw_config_command},
    {"text", "status | dump | show NAME | set NAME TEXT | reset NAME", "Replaces the prompt and other texts.", true,
     claw_text_command},
    {"tool", "[NAME [JSON]]", "Lists the tools, or runs one with no model.", false, tool_command},
    {"reboot", "", "Restarts the dial.", true, reboot_command},
    {"erase", "confirm", "Erases the agent's settings, keys, conversations, memory and schedules.", true,
     erase_command},
    {0},
};
