// Completes the word before the cursor: a command's name at the start of a command, and otherwise a file's.
#include <string.h>

#include "internal.h"

#define NEEDS_BACKSLASH " \"#$&'()*;<>?`|~"

typedef struct {
    shell_call_t *call;
    char word[CLAW_PATH_BYTES];
    const char *start;            // of the name, inside the word
    char folder[CLAW_PATH_BYTES]; // empty for commands
    size_t index;
    claw_entry_t entry;
} search_t;

// Returns false if there is nothing that could be completed.
static bool find_word(search_t *search, const shell_editor_t *editor) {
    text_buffer_t word = text_buffer(search->word, sizeof search->word);
    bool first = true;
    for (const char *at = editor->line; at < editor->line + editor->cursor; at++) {
        if (strchr(" ;&|<>", *at) != NULL) {
            first = *at == ' ' ? first && word.size == 0 : strchr("<>", *at) == NULL;
            word = text_buffer(search->word, sizeof search->word);
        } else if (*at == '~' && word.size == 0) {
            sink_put(text_buffer_sink(&word), span_of(CLAW_USER_HOME));
        } else {
            at += *at == '\\';
            sink_put(text_buffer_sink(&word), (span_t){at, 1});
        }
    }
    const char *slash = strrchr(search->word, '/');
    search->start = slash != NULL ? slash + 1 : search->word;
    char stem[CLAW_PATH_BYTES];
    text_format(stem, sizeof stem, "%.*s.", (int)(search->start - search->word), search->word);
    shell_call_t quiet = *search->call;
    quiet.err = (sink_t){0};
    return !word.cut && ((first && slash == NULL) || shell_path(&quiet, stem, search->folder));
}

static bool next_name(search_t *search) {
    if (search->folder[0] != '\0') {
        search->entry.brief = true;
        return claw_next_entry(search->call->claw, search->folder, &search->entry);
    }
    const shell_command_t *command = shell_command_at(search->call->shell, search->index++);
    return command != NULL && text_format(search->entry.name, sizeof search->entry.name, "%s", command->name);
}

static bool next_match(search_t *search) {
    while (next_name(search)) {
        const char *name = search->entry.name;
        if (strncmp(name, search->start, strlen(search->start)) == 0 && (name[0] != '.' || search->start[0] == '.')) {
            return true;
        }
    }
    return false;
}

static void write_escaped(void *context, const void *bytes, size_t size) {
    if (strchr(NEEDS_BACKSLASH, *(const char *)bytes) != NULL) {
        shell_editor_insert(context, span_of("\\"));
    }
    shell_editor_insert(context, (span_t){bytes, size});
}

static void list_matches(search_t *search) {
    sink_t out = search->call->out;
    search->index = 0;
    search->entry = (claw_entry_t){0};
    for (const char *gap = "\n"; next_match(search); gap = "  ") {
        sink_print(out, "%s", gap);
        shell_put_name(out, search->entry.name);
        sink_print(out, "%s", search->entry.folder ? "/" : "");
    }
    sink_print(out, "\n");
}

void shell_complete(shell_call_t *call, shell_editor_t *editor) {
    search_t search = {.call = call};
    if (!find_word(&search, editor) || !next_match(&search)) {
        return;
    }
    claw_entry_t common = search.entry;
    bool only = true;
    for (; next_match(&search); only = false) {
        size_t same = 0;
        while (common.name[same] != '\0' && common.name[same] == search.entry.name[same]) {
            same++;
        }
        common.name[span_whole((span_t){common.name, same}).size] = '\0';
    }
    const char *rest = common.name + strlen(search.start);
    shell_put_name((sink_t){write_escaped, editor}, rest);
    if (only) {
        shell_editor_insert(editor, span_of(common.folder ? "/" : " "));
    } else if (*rest == '\0') {
        list_matches(&search);
    }
}
