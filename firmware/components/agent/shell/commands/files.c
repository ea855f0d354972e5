// The file commands.
#include <string.h>

#include "commands.h"

static int change_folder(shell_call_t *call) {
    char path[CLAW_PATH_BYTES];
    claw_entry_t entry;
    if (call->argc > 2) {
        return shell_usage(call);
    }
    if (!shell_path(call, call->argc > 1 ? call->argv[1] : CLAW_USER_HOME, path) || !shell_stat(call, path, &entry)) {
        return SHELL_FAILED;
    }
    if (!entry.folder) {
        return shell_fail(call, "%s is not a folder", path);
    }
    memcpy(call->scope->folder, path, sizeof path);
    return SHELL_OK;
}

static int print_folder(shell_call_t *call) {
    sink_print(call->out, "%s\n", call->scope->folder);
    return SHELL_OK;
}

static void print_input(shell_reader_t *reader, void *context) {
    (void)context;
    shell_copy_rest(reader, reader->call->out);
}

int shell_cat(shell_call_t *call) {
    shell_options_t options;
    return shell_options(call, "", 0, &options) ? shell_each_input(call, print_input, NULL) : SHELL_MISUSED;
}

static int with_paths(shell_call_t *call, const char *letters,
                      bool (*act)(shell_call_t *call, const char *path, const shell_options_t *options)) {
    shell_options_t options;
    return shell_options(call, letters, 1, &options) ? shell_each_path(call, act, &options) : SHELL_MISUSED;
}

static bool make_one_folder(shell_call_t *call, const char *path, const shell_options_t *options) {
    claw_entry_t entry;
    if (!shell_has(options, 'p') && claw_stat(call->claw, path, &entry) == CLAW_OK) {
        shell_fail(call, "%s exists already", path);
        return false;
    }
    return shell_went(call, claw_user_make_folder(call->claw, span_of(path), shell_why(call)));
}

static int make_folders(shell_call_t *call) {
    return with_paths(call, "p", make_one_folder);
}

static bool touch_one(shell_call_t *call, const char *path, const shell_options_t *options) {
    (void)options;
    claw_entry_t entry;
    claw_change_t change;
    return claw_stat(call->claw, path, &entry) == CLAW_OK ||
           (shell_went(call, claw_user_change(call->claw, &change, span_of(path), true, shell_why(call))) &&
            shell_settle(call, &change, true));
}

static int touch_files(shell_call_t *call) {
    return with_paths(call, "", touch_one);
}

static bool remove_one(shell_call_t *call, const char *path, const shell_options_t *options) {
    claw_entry_t entry;
    if (shell_has(options, 'f') && claw_stat(call->claw, path, &entry) == CLAW_ABSENT) {
        return true;
    }
    if (!shell_stat(call, path, &entry)) {
        return false;
    }
    if (entry.folder && !shell_has(options, 'r')) {
        shell_fail(call, "%s is a folder. Use rm -r.", path);
        return false;
    }
    return shell_went(call, claw_user_remove_all(call->claw, span_of(path), shell_why(call)));
}

// As in POSIX, since "./$NAME" with no such variable must not take the working folder.
static int remove_files(shell_call_t *call) {
    for (int i = 1; i < call->argc; i++) {
        if (shell_ends_in_dots(call->argv[i])) {
            return shell_fail(call, ". and .. are never removed. Give the folder's name.");
        }
    }
    return with_paths(call, "rf", remove_one);
}

static bool remove_empty(shell_call_t *call, const char *path, const shell_options_t *options) {
    (void)options;
    claw_entry_t entry;
    if (!shell_stat(call, path, &entry)) {
        return false;
    }
    if (!entry.folder || claw_next_entry(call->claw, path, &(claw_entry_t){0})) {
        shell_fail(call, "%s is not an empty folder", path);
        return false;
    }
    return shell_went(call, claw_user_remove(call->claw, span_of(path), shell_why(call)));
}

static int remove_folders(shell_call_t *call) {
    return with_paths(call, "", remove_empty);
}

// Every file may be read, written and run, so a mode that only grants holds already.
static int change_mode(shell_call_t *call) {
    char path[CLAW_PATH_BYTES];
    claw_entry_t entry;
    if (call->argc < 3) {
        return shell_usage(call);
    }
    if (strchr(call->argv[1], '+') == NULL && !span_is_among(span_of(call->argv[1]), "644, 666, 755, 777")) {
        return shell_fail(call, "the storage keeps no permissions, so none can be taken away");
    }
    for (int i = 2; i < call->argc; i++) {
        if (!shell_path(call, call->argv[i], path) || !shell_stat(call, path, &entry)) {
            return SHELL_FAILED;
        }
    }
    return SHELL_OK;
}

static int link_files(shell_call_t *call) {
    return shell_fail(call, "neither LittleFS nor FAT has links. Use cp.");
}

static int print_storage(shell_call_t *call) {
    claw_health_t health = {0};
    call->claw->port.health(call->claw->port.context, &health);
    unsigned size = (unsigned)(health.storage_size / 1024);
    unsigned used = (unsigned)((health.storage_used + 1023) / 1024);
    const char *name = health.home_on_card ? CLAW_USER_HOME " is the card\nflash" : CLAW_USER_HOME;
    sink_print(call->out, "%s: %u KB, %u used, %u free\n", name, size, used, size > used ? size - used : 0);
    return SHELL_OK;
}

const shell_command_t shell_file_commands[] = {
    {"ls", "[-la] [PATH...]", "Lists files.", shell_ls, false},
    {"cd", "[FOLDER]", "Changes the working folder.", change_folder, false},
    {"pwd", "", "Prints the working folder.", print_folder, false},
    {"cat", "[FILE...]", "Prints files.", shell_cat, false},
    {"more", "[FILE...]", "Prints files a screen at a time: Space, Enter or q.", shell_more, false},
    {"cp", "[-r] FROM... TO", "Copies files.", shell_cp, false},
    {"mv", "FROM... TO", "Moves or renames files and folders.", shell_mv, false},
    {"rm", "[-rf] PATH...", "Removes files.", remove_files, false},
    {"mkdir", "[-p] FOLDER...", "Makes folders, and any above them.", make_folders, false},
    {"rmdir", "FOLDER...", "Removes empty folders.", remove_folders, false},
    {"touch", "FILE...", "Makes the files that do not exist.", touch_files, false},
    {"find", "[PATH] [-name PATTERN] [-type f|d]", "Lists all that is in a folder and below it.", shell_find, false},
    {"du", "[-s] [PATH...]", "Sums the sizes of files, in KB.", shell_du, false},
    {"df", "", "Shows how full the storage is.", print_storage, false},
    {"chmod", "MODE FILE...", "Accepts a mode that grants. The storage keeps no permissions.", change_mode, false},
    {"ln", "FROM TO", "Fails, since the storage has no links.", link_files, false},
    {"sync", "", "Succeeds, since a file is stored when its command ends.", shell_true, false},
    {"crc32", "[FILE...]", "Prints each file's CRC-32 and size.", shell_crc32, false},
    {"receive", "CRC SIZE NAME TO", "Stores its input if that has this CRC-32 and size.", shell_receive, false},
    {0},
};
