// Commands, which need no model.
#include "internal.h"
#include "runtime/guard.h"

#define ARGUMENTS_PATH CLAW_TMP "/arguments.json"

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
    sink_put(json_begin_string(&json, NULL), arguments.size > 0 ? arguments : span_of("{}"));
    json_end_string(&json);
    call->arguments = (claw_extent_t){1, writer.size - 2};
    claw_status_t status = claw_commit(&writer);
    return status == CLAW_OK ? claw_open(claw, &call->file, ARGUMENTS_PATH) : status;
}

static bool tool_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    // Away from the cable a tool asks just as it does for the model.
    claw_job_t *job = &claw->job;
    job->kind = job->channel->cable ? job->kind : CLAW_SCRIPT;
    char name[CLAW_NAME_BYTES];
    utf8_copy(name, sizeof name, span_word(&rest));
    if (name[0] == '\0') {
        for (claw_tools_t cursor = {0}; claw_tools_next(claw, &cursor);) {
            sink_print(out, "%s\n", cursor.name);
        }
        return true;
    }
    text_buffer_t result = text_buffer(claw_state(claw)->agent.result, sizeof claw_state(claw)->agent.result);
    claw_call_t call = {.claw = claw, .name = name, .result = text_buffer_sink(&result)};
    if (!claw_stored(claw, stage_arguments(claw, span_trim(rest), &call), why)) {
        return false;
    }
    bool done = claw_tool_run(&call);
    claw_close(call.file);
    sink_put(done ? out : why, (span_t){result.bytes, result.size});
    return done;
}

static bool reboot_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    (void)rest, (void)why;
    claw_state(claw)->agent.restarting = true;
    sink_print(out, "Restarting.\n");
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
        text_format(path, sizeof path, CLAW_HOME "/%s", entry.name);
        if (span_is(span_of(path), CLAW_MODEL_MARKS)) {
            continue; // They describe the user's files, which stay.
        }
        if (entry.folder) {
            claw_empty_folder(claw, path);
        }
        erased = claw_remove(claw, path) == CLAW_OK && erased;
    }
    claw_configure(claw);
    sink_print(erased ? out : why, "%s",
               erased ? "Erased. The files in " CLAW_USER_HOME " are still there.\n"
                      : "Some files could not be removed.");
    return erased;
}

const claw_command_t claw_agent_commands[] = {
    {"help", "", "Lists the commands.", false, claw_help_command},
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
