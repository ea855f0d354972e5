// Long-term memory: a file for each note, whose first line describes it. The index in the prompt is made from those
// lines.
#include <string.h>

#include "claw/tools.h"
#include "runtime/guard.h"
#include "runtime/index.h"
#include "runtime/question.h"

#define MEMORY_SUFFIX ".md"
#define MEMORY_NOTES 48
#define MEMORY_NAME_BYTES 48
#define MEMORY_ABOUT_BYTES 120
#define MEMORY_BODY_BYTES 1900

static bool note_path(char path[CLAW_PATH_BYTES], span_t name, sink_t why) {
    if (!span_is_name(name, MEMORY_NAME_BYTES)) {
        sink_print(why, "A name is 1 to %d of a-z, 0-9, _ and -, such as coffee-order.", MEMORY_NAME_BYTES);
        return false;
    }
    return text_format(path, CLAW_PATH_BYTES, CLAW_MEMORY "/%.*s" MEMORY_SUFFIX, (int)name.size, name.bytes);
}

static void write_about(claw_t *claw, const char *path, sink_t sink) {
    char line[MEMORY_ABOUT_BYTES + 1];
    text_buffer_t buffer = text_buffer(line, sizeof line);
    claw_copy_path(claw, path, (claw_extent_t){0, 2 * sizeof line}, text_buffer_sink(&buffer));
    const char *start = strncmp(line, CLAW_BOM, strlen(CLAW_BOM)) == 0 ? line + strlen(CLAW_BOM) : line;
    sink_put(sink, (span_t){start, strcspn(start, "\r\n")});
}

static span_t note_name(const char *file) {
    return (span_t){file, strcspn(file, ".")};
}

static bool is_note(claw_t *claw, const char *file) {
    (void)claw;
    span_t name = note_name(file);
    return strcmp(file + name.size, MEMORY_SUFFIX) == 0 && span_is_name(name, MEMORY_NAME_BYTES);
}

static bool describe_note(claw_t *claw, const char *file, sink_t sink) {
    char path[CLAW_PATH_BYTES];
    if (sink.write != NULL && note_path(path, note_name(file), (sink_t){0})) {
        write_about(claw, path, sink);
    }
    return true;
}

// Writes a line for each note, and returns how many there are.
static int write_index(claw_t *claw, sink_t sink) {
    static const claw_index_t index = {CLAW_INDEX_MEMORY, is_note, describe_note};
    int count = 0;
    for (claw_indexed_t note = {0}; claw_index_next(claw, &index, &note); count++) {
        sink_print(sink, "- %.*s: ", (int)note_name(note.entry.name).size, note.entry.name);
        claw_index_describe(claw, &index, &note, sink);
        sink_print(sink, "\n");
    }
    return count;
}

static int count_notes(claw_t *claw) {
    int count = 0;
    for (claw_entry_t entry = {.brief = true}; claw_next_entry(claw, CLAW_MEMORY, &entry);) {
        count += is_note(claw, entry.name);
    }
    return count;
}

static bool find_note(claw_t *claw, char path[CLAW_PATH_BYTES], span_t name, sink_t why) {
    claw_entry_t entry;
    if (!note_path(path, name, why)) {
        return false;
    }
    if (claw_stat(claw, path, &entry) == CLAW_OK) {
        return true;
    }
    sink_print(why, "There is no memory %.*s. The memories are:\n", (int)name.size, name.bytes);
    sink_print(why, "%s", write_index(claw, why) == 0 ? "(none)" : "");
    return false;
}

static bool note_stored(claw_status_t status, sink_t why) {
    if (status != CLAW_OK) {
        sink_print(why, "Cannot use the memory: %s.", claw_status_text(status));
    }
    return status == CLAW_OK;
}

static bool show_note(claw_t *claw, span_t name, sink_t out, sink_t why) {
    char path[CLAW_PATH_BYTES];
    return find_note(claw, path, name, why) && note_stored(claw_copy_path(claw, path, CLAW_WHOLE, out), why);
}

static bool forget_note(claw_t *claw, span_t name, sink_t why) {
    char path[CLAW_PATH_BYTES];
    if (!find_note(claw, path, name, why)) {
        return false;
    }
    claw_card_t card;
    claw_card_begin(claw, &card);
    sink_print(claw_card_add(&card, CARD_TITLE), "Forget a memory");
    sink_t body = claw_card_add(&card, CARD_BODY);
    sink_print(body, "%.*s: ", (int)name.size, name.bytes);
    write_about(claw, path, body);
    return claw_card_approve(&card, why) == CLAW_OK && note_stored(claw_remove(claw, path), why);
}

static bool make_room(claw_call_t *call, const char *name, const char *path) {
    claw_entry_t entry;
    if (claw_stat(call->claw, path, &entry) != CLAW_OK) {
        return count_notes(call->claw) < MEMORY_NOTES ||
               claw_fail(call, "The memory holds %d notes at most. Forget one, or merge two.", MEMORY_NOTES);
    }
    claw_card_t card;
    claw_card_begin(call->claw, &card);
    sink_print(claw_card_add(&card, CARD_TITLE), "Replace a memory");
    sink_t body = claw_card_add(&card, CARD_BODY);
    sink_print(body, "%s: ", name);
    claw_arg_copy(call, "description", body);
    sink_print(body, "\n");
    claw_arg_copy(call, "content", body);
    return claw_card_approve(&card, call->result) == CLAW_OK;
}

static bool memory_save(claw_call_t *call) {
    char name[MEMORY_NAME_BYTES + 1];
    char about[MEMORY_ABOUT_BYTES + 1];
    char path[CLAW_PATH_BYTES];
    claw_arg_string(call, "name", name, sizeof name);
    claw_arg_string(call, "description", about, sizeof about);
    if (strpbrk(about, "\r\n") != NULL) {
        return claw_fail(call, "The description must be one line.");
    }
    if (!note_path(path, span_of(name), call->result) || !make_room(call, name, path)) {
        return false;
    }
    claw_writer_t writer;
    claw_replace(call->claw, &writer, path);
    sink_print(claw_writer_sink(&writer), "%s\n\n", about);
    if (!claw_arg_copy(call, "content", claw_writer_sink(&writer))) {
        writer.status = CLAW_FAILED;
    }
    sink_print(claw_writer_sink(&writer), "\n");
    return note_stored(claw_commit(&writer), call->result) && claw_done(call, "Saved %s.", name);
}

static bool memory_read(claw_call_t *call) {
    char name[MEMORY_NAME_BYTES + 1];
    claw_arg_string(call, "name", name, sizeof name);
    return show_note(call->claw, span_of(name), call->result, call->result);
}

static bool memory_forget(claw_call_t *call) {
    char name[MEMORY_NAME_BYTES + 1];
    claw_arg_string(call, "name", name, sizeof name);
    return forget_note(call->claw, span_of(name), call->result) && claw_done(call, "Forgot %s.", name);
}

static bool memory_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    span_t verb = span_word(&rest);
    span_t name = span_trim(rest);
    if (verb.size == 0 || span_is(verb, "list")) {
        sink_print(out, "%s", write_index(claw, out) == 0 ? "Nothing is remembered yet.\n" : "");
        return true;
    }
    if (name.size == 0 || !span_is_among(verb, "show, rm")) {
        return claw_usage(claw, "memory", why);
    }
    return span_is(verb, "show") ? show_note(claw, name, out, why) : forget_note(claw, name, why);
}

static void describe_memory(claw_t *claw, sink_t prompt) {
    sink_print(prompt, "Your long-term memories, which memory_read opens:\n");
    if (write_index(claw, prompt) == 0) {
        sink_print(prompt, "(none yet)\n");
    }
}

#define NOTE_PARAM .name = "name", .type = CLAW_STRING, .most = MEMORY_NAME_BYTES

static const claw_param_t note_params[] = {{NOTE_PARAM}, {0}};

static const claw_param_t save_params[] = {
    {NOTE_PARAM, .about = "such as coffee-order"},
    {.name = "description", .type = CLAW_STRING, .about = "one short line for the index", .most = MEMORY_ABOUT_BYTES},
    {.name = "content", .type = CLAW_STRING, .most = MEMORY_BODY_BYTES},
    {0},
};

static const claw_tool_t memory_tools[] = {
    {"memory_save", "Remembers something across conversations. Replacing a memory asks the user.", save_params,
     memory_save, NULL},
    {"memory_read", "Reads a memory.", note_params, memory_read, NULL},
    {"memory_forget", "Forgets a memory, after asking the user.", note_params, memory_forget, NULL},
    {0},
};

static const claw_command_t memory_commands[] = {
    {"memory", "list | show NAME | rm NAME", "Manages long-term memory.", false, memory_command},
    {0},
};

const claw_module_t claw_memory_module = {
    .tools = memory_tools, .commands = memory_commands, .describe = describe_memory};
