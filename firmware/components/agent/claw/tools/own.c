// The user's own tools. Each is a name for some prose, which the model carries out with the other tools, so one can do
// nothing that they could not.
#include "claw/tools.h"
#include "runtime/guard.h"
#include "runtime/table.h"

#define OWN_TOOLS 16
#define OWN_NAME_BYTES 32

static int count_own(claw_t *claw) {
    int count = 0;
    for (claw_entry_t entry = {.brief = true}; claw_next_entry(claw, CLAW_OWN_TOOLS, &entry);) {
        count++;
    }
    return count;
}

// Only a file that the index has left out is opened, to say what is wrong with it.
static bool list_own(claw_t *claw, sink_t sink) {
    char path[CLAW_PATH_BYTES];
    claw_indexed_t sound = {0};
    bool more = claw_index_next(claw, &claw_own_index, &sound);
    claw_entry_t entry = {.brief = true};
    while (claw_next_entry(claw, CLAW_OWN_TOOLS, &entry)) {
        text_format(path, sizeof path, CLAW_OWN_TOOLS "/%s", entry.name);
        sink_print(sink, "%s: ", entry.name);
        if (more && span_is(span_of(entry.name), sound.entry.name)) {
            claw_index_describe(claw, &claw_own_index, &sound, sink);
            more = claw_index_next(claw, &claw_own_index, &sound);
        } else if (claw_table_readable(claw, path, sink)) {
            claw_table_copy(claw, path, "description", sink);
        }
        sink_print(sink, "\n");
    }
    return entry.name[0] != '\0';
}

// Providers want a tool's name to start with a letter.
static bool name_own(claw_call_t *call, char name[OWN_NAME_BYTES + 1], char path[CLAW_PATH_BYTES]) {
    claw_arg_string(call, "name", name, OWN_NAME_BYTES + 1);
    if (!span_is_name(span_of(name), OWN_NAME_BYTES) || name[0] < 'a') {
        return claw_fail(call, "A name is a letter, then any of a-z, 0-9, _ and -, such as water_plants.");
    }
    if (claw_tool(call->claw, name) != NULL) {
        return claw_fail(call, "%s is built in. Choose another name.", name);
    }
    return text_format(path, CLAW_PATH_BYTES, CLAW_OWN_TOOLS "/%s", name);
}

static claw_status_t store_own(claw_call_t *call, const char *path) {
    static const char *const keys[] = {"description", "action"};
    claw_writer_t writer;
    claw_replace(call->claw, &writer, path);
    json_writer_t json = {.sink = claw_writer_sink(&writer)};
    json_begin_object(&json, NULL);
    json_put_number(&json, "version", 1);
    for (size_t i = 0; i < sizeof keys / sizeof keys[0]; i++) {
        if (!claw_arg_copy(call, keys[i], json_begin_string(&json, keys[i]))) {
            writer.status = CLAW_FAILED;
        }
        json_end_string(&json);
    }
    json_end_object(&json);
    return claw_commit(&writer);
}

static bool create_tool(claw_call_t *call) {
    char name[OWN_NAME_BYTES + 1];
    char path[CLAW_PATH_BYTES];
    claw_entry_t entry;
    if (!name_own(call, name, path)) {
        return false;
    }
    if (claw_stat(call->claw, path, &entry) == CLAW_OK) {
        return claw_fail(call, "%s exists already. Delete it first, or choose another name.", name);
    }
    if (count_own(call->claw) >= OWN_TOOLS) {
        return claw_fail(call, "There can be %d such tools at most. Delete one first.", OWN_TOOLS);
    }
    claw_status_t status = store_own(call, path);
    return status == CLAW_OK ? claw_done(call, "Created %s.", name)
                             : claw_fail(call, "Cannot store %s: %s.", name, claw_status_text(status));
}

static bool list_user_tools(claw_call_t *call) {
    return list_own(call->claw, call->result) || claw_done(call, "There are none. create_tool makes one.");
}

static bool delete_user_tool(claw_call_t *call) {
    char name[OWN_NAME_BYTES + 1];
    char path[CLAW_PATH_BYTES];
    claw_entry_t entry;
    if (!name_own(call, name, path)) {
        return false;
    }
    if (claw_stat(call->claw, path, &entry) != CLAW_OK) {
        return claw_fail(call, "There is no tool %s. list_user_tools shows them.", name);
    }
    if (claw_approve(call->claw, "Delete a tool", span_of(name), call->result) != CLAW_OK) {
        return false;
    }
    claw_status_t status = claw_remove(call->claw, path);
    return status == CLAW_OK ? claw_done(call, "Deleted %s.", name)
                             : claw_fail(call, "Cannot delete %s: %s.", name, claw_status_text(status));
}

#define OWN_PARAM .name = "name", .type = CLAW_STRING, .most = OWN_NAME_BYTES

static const claw_param_t own_params[] = {{OWN_PARAM}, {0}};

static const claw_param_t create_params[] = {
    {OWN_PARAM},
    {.name = "description", .type = CLAW_STRING, .about = "when to use it", .most = 160},
    {.name = "action", .type = CLAW_STRING, .about = "the steps, in words", .most = 1024},
    {0},
};

static const claw_tool_t own_tools[] = {
    {"create_tool", "Saves a routine of the user's as a new tool.", create_params, create_tool, NULL},
    {"list_user_tools", "Lists the tools made with create_tool.", NULL, list_user_tools, NULL},
    {"delete_user_tool", "Deletes such a tool, after asking the user.", own_params, delete_user_tool, NULL},
    {0},
};

const claw_module_t claw_own_module = {.tools = own_tools};
