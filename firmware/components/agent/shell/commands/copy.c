// Copying and moving files, and taking one from the computer. Each new file appears whole or not at all.
#include <string.h>

#include "commands.h"
#include "crc.h"

__attribute__((noinline)) static bool copy_file(shell_call_t *call, const char *from, const char *to) {
    shell_reader_t reader;
    claw_change_t change;
    if (!shell_reader_open(call, &reader, from)) {
        return false;
    }
    if (!shell_went(call, claw_user_change(call->claw, &change, span_of(to), false, shell_why(call)))) {
        shell_reader_close(&reader);
        return false;
    }
    shell_copy_rest(&reader, claw_writer_sink(&change.writer));
    return shell_settle(call, &change, shell_reader_close(&reader));
}

bool shell_settle(shell_call_t *call, claw_change_t *change, bool whole) {
    if (!whole) {
        claw_abandon(&change->writer);
    }
    return whole && shell_went(call, claw_user_commit(change, shell_why(call)));
}

static bool copy_tree(shell_call_t *call, const char *from, const char *to) {
    shell_walk_t walk = {.entry.brief = true};
    bool going = true;
    utf8_copy(walk.path, sizeof walk.path, span_of(from));
    while (going && shell_walk(call, &walk)) {
        char target[CLAW_PATH_BYTES];
        const char *below = walk.path + walk.root_size;
        utf8_copy(target, sizeof target, span_of(to));
        going =
            (*below == '\0' || shell_descend(call, target, below + 1)) &&
            (walk.entry.folder ? shell_went(call, claw_user_make_folder(call->claw, span_of(target), shell_why(call)))
                               : copy_file(call, walk.path, target));
    }
    return going && !walk.failed;
}

// Makes a word a path, inside the folder if it names one or ends in a slash.
static bool place_in(shell_call_t *call, const char *word, const char *name, char path[CLAW_PATH_BYTES]) {
    claw_entry_t entry;
    if (!shell_path(call, word, path)) {
        return false;
    }
    bool folder = word[strlen(word) - 1] == '/' || (claw_stat(call->claw, path, &entry) == CLAW_OK && entry.folder);
    return !folder || shell_descend(call, path, name);
}

// Finds where an operand goes. The contents of a folder, which FOLDER/. names, go straight into the last operand.
static bool find_target(shell_call_t *call, const char *from, bool contents, claw_entry_t *entry,
                        char to[CLAW_PATH_BYTES]) {
    const char *target = call->argv[call->argc];
    if (!shell_stat(call, from, entry) ||
        !(contents ? shell_path(call, target, to) : place_in(call, target, strrchr(from, '/') + 1, to))) {
        return false;
    }
    size_t size = strlen(from);
    if (strncmp(from, to, size) == 0 && (to[size] == '\0' || to[size] == '/')) {
        shell_fail(call, "%s cannot go onto or into itself", from);
        return false;
    }
    return true;
}

static bool copy_one(shell_call_t *call, const char *from, bool contents, const shell_options_t *options) {
    char to[CLAW_PATH_BYTES];
    claw_entry_t entry;
    if (!find_target(call, from, contents, &entry, to)) {
        return false;
    }
    if (entry.folder && !(shell_has(options, 'r') || shell_has(options, 'R'))) {
        shell_fail(call, "%s is a folder. Use cp -r.", from);
        return false;
    }
    return copy_tree(call, from, to);
}

static bool move_one(shell_call_t *call, const char *from, bool contents, const shell_options_t *options) {
    (void)options;
    if (contents) {
        shell_fail(call, ". and .. are never moved. Give the folder's name.");
        return false;
    }
    char to[CLAW_PATH_BYTES];
    claw_entry_t entry;
    if (!find_target(call, from, false, &entry, to)) {
        return false;
    }
    bool same_volume = from[1] == to[1];
    if (same_volume) {
        return shell_went(call, claw_user_move(call->claw, span_of(from), span_of(to), shell_why(call)));
    }
    return copy_tree(call, from, to) &&
           shell_went(call, claw_user_remove_all(call->claw, span_of(from), shell_why(call)));
}

// Two files of one name would take one place in the folder, and the first would be lost.
__attribute__((noinline)) static bool names_differ(shell_call_t *call) {
    char one[CLAW_PATH_BYTES];
    char other[CLAW_PATH_BYTES];
    for (int i = 1; i < call->argc; i++) {
        if (!shell_path(call, call->argv[i], one)) {
            return false;
        }
        for (int j = 1; j < i && shell_path(call, call->argv[j], other); j++) {
            if (strcmp(strrchr(one, '/'), strrchr(other, '/')) == 0 && strcmp(one, other) != 0 &&
                !shell_ends_in_dots(call->argv[i])) {
                shell_fail(call, "%s and %s would replace each other. Give one another name.", other, one);
                return false;
            }
        }
    }
    return true;
}

static int each_source(shell_call_t *call, const char *letters,
                       bool (*act)(shell_call_t *call, const char *path, bool contents,
                                   const shell_options_t *options)) {
    shell_options_t options;
    char path[CLAW_PATH_BYTES];
    claw_entry_t entry;
    if (!shell_options(call, letters, 2, &options)) {
        return SHELL_MISUSED;
    }
    if (!shell_path(call, call->argv[--call->argc], path)) {
        return SHELL_FAILED;
    }
    if (call->argc > 2 && (claw_stat(call->claw, path, &entry) != CLAW_OK || !entry.folder)) {
        return shell_fail(call, "several files can only go into a folder, and %s is none", path);
    }
    if (!names_differ(call)) {
        return SHELL_FAILED;
    }
    bool all = true;
    for (int i = 1; i < call->argc; i++) {
        all = !shell_interrupted(call) && shell_path(call, call->argv[i], path) &&
              act(call, path, shell_ends_in_dots(call->argv[i]), &options) && all;
    }
    return all ? SHELL_OK : SHELL_FAILED;
}

int shell_cp(shell_call_t *call) {
    return each_source(call, "rRf", copy_one);
}

int shell_mv(shell_call_t *call) {
    return each_source(call, "f", move_one);
}

void shell_tally_write(void *context, const void *bytes, size_t size) {
    shell_tally_t *tally = context;
    tally->crc = crc32_update(tally->crc, bytes, size);
    tally->size += (uint32_t)size;
    sink_put(tally->sink, (span_t){bytes, size});
}

#define SUM_BYTES sizeof "01234567 4294967295"

static void write_sum(char sum[SUM_BYTES], const shell_tally_t *tally) {
    text_format(sum, SUM_BYTES, "%08x %u", (unsigned)tally->crc, (unsigned)tally->size);
}

static void print_sum(shell_reader_t *reader, void *context) {
    (void)context;
    char sum[SUM_BYTES];
    shell_tally_t tally = {0};
    shell_copy_rest(reader, (sink_t){shell_tally_write, &tally});
    write_sum(sum, &tally);
    sink_print(reader->call->out, "%s %s\n", sum, reader->name);
}

int shell_crc32(shell_call_t *call) {
    shell_options_t options;
    return shell_options(call, "", 0, &options) ? shell_each_input(call, print_sum, NULL) : SHELL_MISUSED;
}

// A file that cannot fit is refused before any of it has been sent.
static bool has_room(shell_call_t *call, const char *path, int64_t size) {
    claw_health_t health = {0};
    call->claw->port.health(call->claw->port.context, &health);
    int64_t room = (int64_t)health.storage_size - health.storage_used;
    if (size > room && !health.home_on_card && strncmp(path, CLAW_USER_HOME, strlen(CLAW_USER_HOME)) == 0) {
        shell_fail(call, "the file has %lld bytes, and the storage has room for %lld", (long long)size,
                   (long long)room);
        return false;
    }
    return true;
}

static bool receive_into(shell_call_t *call, const char *path, const char *wanted) {
    char sum[SUM_BYTES];
    claw_change_t change;
    shell_reader_t reader;
    if (!shell_went(call, claw_user_change(call->claw, &change, span_of(path), false, shell_why(call)))) {
        return false;
    }
    shell_tally_t tally = {.sink = claw_writer_sink(&change.writer)};
    shell_reader_open(call, &reader, "-");
    shell_copy_rest(&reader, (sink_t){shell_tally_write, &tally});
    write_sum(sum, &tally);
    bool whole = shell_reader_close(&reader) && strcmp(sum, wanted) == 0;
    if (!whole) {
        shell_fail(call, "what arrived is not what was announced, so %s was left as it was", path);
    }
    return shell_settle(call, &change, whole);
}

int shell_receive(shell_call_t *call) {
    char path[CLAW_PATH_BYTES];
    char wanted[SUM_BYTES];
    int64_t size = 0;
    if (call->argc != 5 || !span_to_number(span_of(call->argv[2]), &size)) {
        return shell_usage(call);
    }
    text_format(wanted, sizeof wanted, "%s %s", call->argv[1], call->argv[2]);
    return place_in(call, call->argv[4], call->argv[3], path) && has_room(call, path, size) &&
                   receive_into(call, path, wanted)
               ? SHELL_OK
               : SHELL_FAILED;
}
