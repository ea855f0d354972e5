#include "claw/tools.h"
#include "runtime/guard.h"

// What is left of a result holds the note on where to go on.
#define PAGE_BYTES (CLAW_RESULT_BYTES - 96)

// Returns the path argument whole, since a zero byte in it must not pass for its end.
static span_t path_of(claw_call_t *call, char path[CLAW_PATH_BYTES]) {
    text_buffer_t buffer = text_buffer(path, CLAW_PATH_BYTES);
    claw_arg_copy(call, "path", text_buffer_sink(&buffer));
    return (span_t){path, buffer.size};
}

static bool read_file(claw_call_t *call) {
    char path[CLAW_PATH_BYTES];
    claw_file_t file;
    if (claw_user_open(call->claw, &file, path_of(call, path), call->result) != CLAW_OK) {
        return false;
    }
    // The page ends before a character that would not fit whole.
    uint32_t offset = (uint32_t)claw_arg_integer(call, "offset", 0);
    char edge[UTF8_MAX_BYTES];
    size_t size = sizeof edge;
    claw_status_t status = claw_read(file, offset + PAGE_BYTES - (UTF8_MAX_BYTES - 1), edge, &size);
    bool more = status == CLAW_OK && size == sizeof edge;
    uint32_t page = PAGE_BYTES;
    if (more) {
        page -= (uint32_t)(UTF8_MAX_BYTES - 1 - span_whole((span_t){edge, UTF8_MAX_BYTES - 1}).size);
    }
    status = status == CLAW_OK ? claw_copy(file, (claw_extent_t){offset, page}, call->result) : status;
    claw_close(file);
    if (status != CLAW_OK) {
        return claw_fail(call, "Cannot read %s: %s.", path, claw_status_text(status));
    }
    return !more || claw_done(call, "\n[There is more: read on with offset %u.]", (unsigned)(offset + page));
}

static bool write_file(claw_call_t *call) {
    char path[CLAW_PATH_BYTES];
    claw_change_t change;
    bool append = claw_arg_boolean(call, "append");
    if (claw_user_change(call->claw, &change, path_of(call, path), append, call->result) != CLAW_OK) {
        return false;
    }
    if (!claw_arg_copy(call, "content", claw_writer_sink(&change.writer))) {
        claw_abandon(&change.writer);
        return claw_fail(call, "The storage failed, so nothing was written.");
    }
    return claw_user_commit(&change, call->result) == CLAW_OK &&
           claw_done(call, "%s now holds %u bytes.", change.path, (unsigned)change.writer.size);
}

static bool list_dir(claw_call_t *call) {
    char path[CLAW_PATH_BYTES];
    char folder[CLAW_PATH_BYTES];
    claw_entry_t entry = {0};
    if (claw_user_path(path_of(call, path), folder, call->result) != CLAW_OK) {
        return false;
    }
    if (claw_stat(call->claw, folder, &entry) != CLAW_OK || !entry.folder) {
        return claw_fail(call, "%s is not a folder. List " CLAW_USER_HOME " to see what there is.", folder);
    }
    claw_arg_string(call, "after", entry.name, sizeof entry.name);
    bool any = false;
    for (size_t size = 0; claw_next_entry(call->claw, folder, &entry); any = true) {
        char line[CLAW_NAME_BYTES + 24];
        text_format(line, sizeof line, entry.folder ? "%s/\n" : "%s (%u bytes)\n", entry.name, (unsigned)entry.size);
        size += span_of(line).size;
        if (size > PAGE_BYTES) {
            return claw_done(call, "[There is more: list again with after set to the last name.]");
        }
        sink_put(call->result, span_of(line));
    }
    return any || claw_done(call, "%s is empty.", folder);
}

static bool delete_file(claw_call_t *call) {
    char path[CLAW_PATH_BYTES];
    return claw_user_remove(call->claw, path_of(call, path), call->result) == CLAW_OK &&
           claw_done(call, "Removed %s.", path);
}

#define PATH_PARAM .name = "path", .type = CLAW_STRING, .most = CLAW_PATH_BYTES - 1

static const claw_param_t read_params[] = {
    {PATH_PARAM},
    {.name = "offset", .type = CLAW_INTEGER, .about = "in bytes", .optional = true, .most = INT32_MAX},
    {0},
};

static const claw_param_t write_params[] = {
    {PATH_PARAM},
    {.name = "content", .type = CLAW_STRING},
    {.name = "append", .type = CLAW_BOOLEAN, .optional = true},
    {0},
};

static const claw_param_t list_params[] = {
    {PATH_PARAM, .optional = true},
    {.name = "after", .type = CLAW_STRING, .about = "a name", .optional = true, .most = CLAW_NAME_BYTES - 1},
    {0},
};

static const claw_param_t delete_params[] = {{PATH_PARAM}, {0}};

static const claw_tool_t file_tools[] = {
    {"read_file", "Reads a text file, about 2 KB at a time.", read_params, read_file, NULL},
    {"write_file", "Writes or appends to a file, making its folders. Overwriting asks the user.", write_params,
     write_file, NULL},
    {"list_dir", "Lists a folder.", list_params, list_dir, NULL},
    {"delete_file", "Removes a file, after asking the user, or an empty folder.", delete_params, delete_file, NULL},
    {0},
};

static void describe_files(claw_t *claw, sink_t prompt) {
    claw_entry_t card;
    sink_print(prompt, "Files: the user's are in " CLAW_USER_HOME "%s.\n",
               claw_stat(claw, CLAW_USER_CARD, &card) == CLAW_OK ? " and on the card, " CLAW_USER_CARD : "");
}

const claw_module_t claw_files_module = {.tools = file_tools, .describe = describe_files};
