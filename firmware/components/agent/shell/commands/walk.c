// Looking through folders: ls, find and du. A walk keeps only its path, since a folder is read by the name to go on
// from.
#include <string.h>

#include "commands.h"

// Returns false after saying that the status is a failure, and not an entry or the folder's end.
static bool check_listing(shell_call_t *call, const char *folder, claw_status_t status) {
    if (status != CLAW_OK && status != CLAW_ABSENT) {
        shell_fail(call, "%s: %s", folder, claw_listing_fault(status));
        return false;
    }
    return true;
}

bool shell_walk(shell_call_t *call, shell_walk_t *walk) {
    if (walk->root_size == 0) {
        walk->root_size = strlen(walk->path);
        walk->failed = !shell_stat(call, walk->path, &walk->entry);
        return !walk->failed;
    }
    bool inside = walk->entry.folder; // or else the path names what was visited last
    walk->entry.name[0] = '\0';
    while (!shell_interrupted(call) && (inside || strlen(walk->path) > walk->root_size)) {
        if (!inside) {
            char *slash = strrchr(walk->path, '/');
            utf8_copy(walk->entry.name, sizeof walk->entry.name, span_of(slash + 1));
            *slash = '\0';
        }
        claw_status_t status = claw_read_entry(call->claw, walk->path, &walk->entry);
        walk->failed = !check_listing(call, walk->path, status) || walk->failed;
        inside = status == CLAW_OK;
        if (inside && shell_descend(call, walk->path, walk->entry.name)) {
            return true;
        }
        walk->failed = walk->failed || inside;
    }
    walk->failed = walk->failed || shell_interrupted(call);
    return false;
}

static void put_entry(shell_call_t *call, const char *name, const claw_entry_t *entry, bool detailed) {
    if (detailed) {
        sink_print(call->out, "%c %9u ", entry->folder ? 'd' : '-', entry->folder ? 0 : (unsigned)entry->size);
    }
    shell_put_name(call->out, name);
    sink_print(call->out, "%s\n", entry->folder && call->on_screen ? "/" : "");
}

static bool list_one(shell_call_t *call, const char *word, const shell_options_t *options) {
    char path[CLAW_PATH_BYTES];
    claw_entry_t entry;
    if (!shell_path(call, word, path) || !shell_stat(call, path, &entry)) {
        return false;
    }
    if (!entry.folder) {
        put_entry(call, word, &entry, shell_has(options, 'l'));
        return true;
    }
    if (call->argc > 2) {
        sink_print(call->out, "%s:\n", word);
    }
    claw_status_t status = CLAW_OK;
    for (entry = (claw_entry_t){.brief = !shell_has(options, 'l')}; !shell_interrupted(call) && status == CLAW_OK;) {
        status = claw_read_entry(call->claw, path, &entry);
        if (status == CLAW_OK && (entry.name[0] != '.' || shell_has(options, 'a'))) {
            put_entry(call, entry.name, &entry, shell_has(options, 'l'));
        }
    }
    return check_listing(call, path, status);
}

int shell_ls(shell_call_t *call) {
    shell_options_t options;
    if (!shell_options(call, "la1", 0, &options)) {
        return SHELL_MISUSED;
    }
    bool all = true;
    for (int i = call->argc > 1; i < call->argc; i++) {
        all = list_one(call, i > 0 ? call->argv[i] : ".", &options) && all;
    }
    return all ? SHELL_OK : SHELL_FAILED;
}

// Writes a walk's path from the word that it began with.
static void put_walked(sink_t out, const char *word, const shell_walk_t *walk) {
    const char *below = walk->path + walk->root_size;
    sink_print(out, "%s", word);
    shell_put_name(out, below + (*below == '/' && word[strlen(word) - 1] == '/'));
    sink_print(out, "\n");
}

int shell_find(shell_call_t *call) {
    char **argument = call->argv + 1;
    const char *word = *argument != NULL && **argument != '-' ? *argument++ : ".";
    const char *name = "*";
    const char *type = NULL;
    for (; *argument != NULL; argument += 2) {
        if (argument[1] != NULL && strcmp(*argument, "-name") == 0) {
            name = argument[1];
        } else if (argument[1] != NULL && strcmp(*argument, "-type") == 0 &&
                   span_is_among(span_of(argument[1]), "f, d")) {
            type = argument[1];
        } else {
            return shell_usage(call);
        }
    }
    shell_walk_t walk = {.entry.brief = true};
    if (!shell_path(call, word, walk.path)) {
        return SHELL_FAILED;
    }
    while (shell_walk(call, &walk)) {
        if (shell_glob(name, strrchr(walk.path, '/') + 1, true) &&
            (type == NULL || walk.entry.folder == (*type == 'd'))) {
            put_walked(call->out, word, &walk);
        }
    }
    return walk.failed ? SHELL_FAILED : SHELL_OK;
}

static bool put_kilobytes(shell_call_t *call, const char *path) {
    shell_walk_t walk = {0};
    int64_t bytes = 0;
    utf8_copy(walk.path, sizeof walk.path, span_of(path));
    while (shell_walk(call, &walk)) {
        bytes += walk.entry.folder ? 0 : walk.entry.size;
    }
    sink_print(call->out, "%lld\t", (long long)(bytes + 1023) / 1024);
    return !walk.failed;
}

int shell_du(shell_call_t *call) {
    shell_options_t options;
    if (!shell_options(call, "s", 0, &options)) {
        return SHELL_MISUSED;
    }
    bool all = true;
    for (int i = call->argc > 1; i < call->argc; i++) {
        const char *word = i > 0 ? call->argv[i] : ".";
        shell_walk_t walk = {.entry.brief = true};
        bool going = shell_path(call, word, walk.path);
        all = all && going;
        for (; going && shell_walk(call, &walk); going = !shell_has(&options, 's')) {
            if (walk.entry.folder || walk.path[walk.root_size] == '\0') {
                all = put_kilobytes(call, walk.path) && all;
                put_walked(call->out, word, &walk);
            }
        }
        all = all && !walk.failed;
    }
    return all ? SHELL_OK : SHELL_FAILED;
}
