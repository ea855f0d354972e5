// The only way to the user's files. The agent's own, keys among them, lie outside both folders.
#include <ctype.h>
#include <string.h>

#include "internal.h"
#include "runtime/question.h"
#include "runtime/state.h"

static bool is_within(const char *path, const char *root) {
    size_t size = strlen(root);
    return strncmp(path, root, size) == 0 && (path[size] == '\0' || path[size] == '/');
}

bool claw_starts_alike(span_t text, const char *start) {
    size_t at = 0;
    while (at < text.size && tolower((unsigned char)text.bytes[at]) == tolower((unsigned char)start[at]) &&
           start[at] != '\0') {
        at++;
    }
    return start[at] == '\0';
}

// A backslash or a colon would start another path on a FAT card or on Windows.
static bool is_plain_name(span_t name) {
    for (size_t at = 0; at < name.size;) {
        uint32_t code = 0;
        at += utf8_decode((span_t){name.bytes + at, name.size - at}, &code);
        if (code < ' ' || code == 0x7F || code == '\\' || code == ':' || code == UTF8_REPLACEMENT) {
            return false;
        }
    }
    bool draft = claw_starts_alike(name, CLAW_DRAFT);
    char last = name.bytes[name.size - 1]; // FAT drops these, so ".. " could mean the folder above
    return name.size < CLAW_NAME_BYTES && !draft && last != '.' && last != ' ';
}

static bool follow_name(text_buffer_t *path, span_t name) {
    if (span_is(name, "..")) {
        path->size = path->size > 0 ? (size_t)(strrchr(path->bytes, '/') - path->bytes) : 0;
        path->bytes[path->size] = '\0';
    } else if (name.size > 0 && !span_is(name, ".")) {
        sink_print(text_buffer_sink(path), "/%.*s", (int)name.size, name.bytes);
        return is_plain_name(name) && !path->cut;
    }
    return true;
}

bool claw_starts_at_home(span_t path) {
    return path.size > 0 && path.bytes[0] == '~' && (path.size == 1 || path.bytes[1] == '/');
}

claw_status_t claw_user_path(span_t path, char clean[CLAW_PATH_BYTES], sink_t why) {
    text_buffer_t buffer = text_buffer(clean, CLAW_PATH_BYTES);
    if (path.size == 0 || path.bytes[0] != '/') {
        sink_put(text_buffer_sink(&buffer), span_of(CLAW_USER_HOME));
    }
    for (size_t start = claw_starts_at_home(path), end = 0; start < path.size; start = end + 1) {
        const char *slash = memchr(path.bytes + start, '/', path.size - start);
        end = slash != NULL ? (size_t)(slash - path.bytes) : path.size;
        if (!follow_name(&buffer, (span_t){path.bytes + start, end - start})) {
            sink_print(why,
                       "That path is not valid. It may have %d bytes, and each name %d, with no control character, "
                       "colon or backslash. No name ends in a dot or a space, or starts with " CLAW_DRAFT ".",
                       CLAW_PATH_BYTES - 1, CLAW_NAME_BYTES - 1);
            return CLAW_INVALID;
        }
    }
    if (!is_within(clean, CLAW_USER_HOME) && !is_within(clean, CLAW_USER_CARD)) {
        sink_print(why, "%s is out of reach. Use a path in " CLAW_USER_HOME ", or in " CLAW_USER_CARD " with a card.",
                   buffer.size > 0 ? clean : "/");
        return CLAW_FORBIDDEN;
    }
    return CLAW_OK;
}

bool claw_names_folder(span_t path) {
    size_t size = path.size - (path.size > 0 && path.bytes[path.size - 1] == '.');
    return size > 0 && path.bytes[size - 1] == '/';
}

static claw_status_t explain_file(claw_status_t status, const char *verb, const char *path, sink_t why) {
    if (status != CLAW_OK) {
        sink_print(why, "Cannot %s %s: %s. %s", verb, path,
                   status == CLAW_INVALID ? "a folder or a file is in the way" : claw_status_text(status),
                   status == CLAW_FULL ? "Remove a file first." : "List its folder to see what is there.");
    }
    return status;
}

claw_status_t claw_user_open(claw_t *claw, claw_file_t *file, span_t path, sink_t why) {
    char clean[CLAW_PATH_BYTES];
    claw_status_t status = claw_user_path(path, clean, why);
    status = status == CLAW_OK ? explain_file(claw_open(claw, file, clean), "read", clean, why) : status;
    if (status == CLAW_OK) {
        claw_user_note_read(claw, clean);
    }
    return status;
}

// Cleans the path of something new.
static claw_status_t find_place(claw_t *claw, span_t path, char clean[CLAW_PATH_BYTES], sink_t why) {
    claw_entry_t entry;
    claw_status_t status = claw_user_path(path, clean, why);
    if (status == CLAW_OK && is_within(clean, CLAW_USER_CARD) && claw_stat(claw, CLAW_USER_CARD, &entry) != CLAW_OK) {
        sink_print(why, "There is no card. Use a path in " CLAW_USER_HOME ".");
        return CLAW_ABSENT;
    }
    return status;
}

claw_status_t claw_user_make_folder(claw_t *claw, span_t path, sink_t why) {
    char clean[CLAW_PATH_BYTES];
    claw_status_t status = find_place(claw, path, clean, why);
    if (status != CLAW_OK) {
        return status;
    }
    status = claw_make_parents(claw, clean);
    return explain_file(status == CLAW_OK ? claw->port.make_folder(claw->port.context, clean) : status, "make", clean,
                        why);
}

claw_status_t claw_user_change(claw_t *claw, claw_change_t *change, span_t path, bool append, sink_t why) {
    claw_status_t status = find_place(claw, path, change->path, why);
    if (status != CLAW_OK) {
        return status;
    }
    claw_entry_t entry = {0};
    if (claw_names_folder(path)) {
        sink_print(why, "%.*s names a folder. Leave out the slash to write a file.", (int)path.size, path.bytes);
        return CLAW_INVALID;
    }
    if (claw_stat(claw, change->path, &entry) == CLAW_OK && entry.folder) {
        return explain_file(CLAW_INVALID, "write", change->path, why);
    }
    change->append = append;
    claw_replace(claw, &change->writer, change->path);
    return CLAW_OK;
}

static bool has_suffix(const char *path, const char *suffix) {
    const char *dot = strrchr(path, '.');
    return dot != NULL && strlen(dot) == strlen(suffix) && claw_starts_alike(span_of(dot), suffix);
}

static bool is_script(claw_t *claw, const char *path) {
    char start[sizeof CLAW_BOM "#!"];
    text_buffer_t buffer = text_buffer(start, sizeof start);
    claw_copy_path(claw, path, (claw_extent_t){0, sizeof start - 1}, text_buffer_sink(&buffer));
    return has_suffix(path, ".sh") || has_suffix(path, ".lua") || claw_starts_alike(span_of(start), "#!") ||
           claw_starts_alike(span_of(start), CLAW_BOM "#!");
}

// A FAT card also knows a file by a short name such as BACKUP~1.SH, and by its letters beyond ASCII in the other case.
static bool may_be_alias(const char *path) {
    while (*path != '\0' && *path != '~' && (uint8_t)*path < 0x80) {
        path++;
    }
    return *path != '\0';
}

// An addition loses nothing, and is shown before it runs. It asks at once where the file is plainly a script, which the
// person would not want spoiled, and where its mark could go to another name for it.
static bool needs_approval(const claw_change_t *change, uint32_t old_size, bool by_model) {
    claw_t *claw = change->writer.claw;
    if (claw->job.kind == CLAW_COMMAND || old_size == 0 || !change->append) {
        return claw->job.kind != CLAW_COMMAND && old_size > 0;
    }
    return change->writer.size > 0 && (is_script(claw, change->path) ||
                                       (by_model && may_be_alias(change->path) && !claw_is_marked(claw, change->path)));
}

claw_status_t claw_user_commit(claw_change_t *change, sink_t why) {
    claw_writer_t *writer = &change->writer;
    claw_t *claw = writer->claw;
    claw_entry_t old = {0};
    bool by_model = claw->job.kind == CLAW_PROMPT || claw->has_model_text;
    claw_status_t status = claw_stat(claw, change->path, &old);
    status = status == CLAW_OK || status == CLAW_ABSENT ? writer->status : status;
    status = explain_file(status, "write", change->path, why);
    if (status == CLAW_OK && needs_approval(change, old.size, by_model)) {
        status = claw_approve_change(change, old.size, why);
    } else if (status == CLAW_OK && by_model && writer->size > 0) {
        status = claw_mark(claw, change->path, why);
    }
    if (status != CLAW_OK) {
        claw_abandon(writer);
        return status;
    }
    bool adds = change->append && old.size > 0;
    status = adds ? claw_commit_addition(writer, old.size) : claw_commit(writer);
    writer->size += adds ? old.size : 0;
    if (status == CLAW_OK && !adds && !by_model) {
        claw_unmark(claw, change->path);
    }
    return explain_file(status, "write", change->path, why);
}

// Cleans the path of something that is to be moved or removed. The root of a volume is refused.
static claw_status_t find_removable(claw_t *claw, span_t path, const char *verb, char clean[CLAW_PATH_BYTES],
                                    bool *folder, sink_t why) {
    claw_entry_t entry = {0};
    claw_status_t status = claw_user_path(path, clean, why);
    if (status == CLAW_OK) {
        status = explain_file(strchr(clean + 1, '/') == NULL ? CLAW_FORBIDDEN : claw_stat(claw, clean, &entry), verb,
                              clean, why);
    }
    *folder = entry.folder;
    return status;
}

static claw_status_t remove_with_mark(claw_t *claw, const char *path) {
    claw_status_t status = claw_remove(claw, path);
    if (status == CLAW_OK) {
        claw_unmark(claw, path);
    }
    return status;
}

claw_status_t claw_user_remove(claw_t *claw, span_t path, sink_t why) {
    char clean[CLAW_PATH_BYTES];
    bool folder = false;
    claw_status_t status = find_removable(claw, path, "remove", clean, &folder, why);
    status = status == CLAW_OK && !folder ? claw_approve(claw, "Remove file", span_of(clean), why) : status;
    return status == CLAW_OK ? explain_file(remove_with_mark(claw, clean), "remove", clean, why) : status;
}

// Goes down to the first thing that holds nothing, removes it, and goes on from the next name in its folder.
static claw_status_t remove_tree(claw_t *claw, char path[CLAW_PATH_BYTES]) {
    size_t root_size = strlen(path);
    claw_status_t status = CLAW_OK;
    claw_entry_t entry = {.brief = true};
    for (bool folder = true; status == CLAW_OK && strlen(path) >= root_size;) {
        size_t size = strlen(path);
        claw_status_t listed = folder ? claw_read_entry(claw, path, &entry) : CLAW_ABSENT;
        if (listed == CLAW_TOO_BIG) {
            return listed;
        }
        if (listed == CLAW_OK) {
            status = text_format(path + size, CLAW_PATH_BYTES - size, "/%s", entry.name) ? CLAW_OK : CLAW_TOO_BIG;
            folder = entry.folder;
            entry.name[0] = '\0';
            continue;
        }
        status = claw_stopped(claw) ? CLAW_STOPPED : remove_with_mark(claw, path);
        if (status == CLAW_OK) {
            utf8_copy(entry.name, sizeof entry.name, span_of(strrchr(path, '/') + 1));
            *strrchr(path, '/') = '\0';
        }
        folder = true;
    }
    return status;
}

claw_status_t claw_user_remove_all(claw_t *claw, span_t path, sink_t why) {
    char clean[CLAW_PATH_BYTES];
    bool folder = false;
    claw_status_t status = find_removable(claw, path, "remove", clean, &folder, why);
    if (status != CLAW_OK || !folder) {
        return status == CLAW_OK ? claw_user_remove(claw, path, why) : status;
    }
    status = claw_approve(claw, "Remove folder and all in it", span_of(clean), why);
    if (status != CLAW_OK) {
        return status;
    }
    status = remove_tree(claw, clean);
    if (status == CLAW_TOO_BIG) {
        sink_print(why, "Cannot remove %s: %s.", clean, claw_listing_fault(status));
        return status;
    }
    return explain_file(status, "remove", clean, why);
}

static claw_status_t move_with_marks(claw_t *claw, const char *from, const char *to, bool folder, sink_t why) {
    bool marked = !folder && claw_is_marked(claw, from);
    claw_status_t status = folder ? claw_copy_marks(claw, from, to, why) : marked ? claw_mark(claw, to, why) : CLAW_OK;
    status = status == CLAW_OK ? explain_file(claw_rename(claw, from, to), "move", from, why) : status;
    if (status == CLAW_OK && folder) {
        claw_unmark_folder(claw, from);
    } else if (status == CLAW_OK) {
        claw_unmark(claw, marked ? from : to);
    }
    return status;
}

claw_status_t claw_user_move(claw_t *claw, span_t from, span_t to, sink_t why) {
    char source[CLAW_PATH_BYTES];
    char target[CLAW_PATH_BYTES];
    claw_entry_t entry;
    bool folder = false;
    claw_status_t status = find_removable(claw, from, "move", source, &folder, why);
    status = status == CLAW_OK ? find_place(claw, to, target, why) : status;
    if (status != CLAW_OK) {
        return status;
    }
    bool replaces = claw_stat(claw, target, &entry) == CLAW_OK;
    // FAT would move a folder into itself, where nothing leads to it any more.
    bool into_itself = claw_starts_alike(span_of(target), source) && target[strlen(source)] == '/';
    if (into_itself || strcmp(target, source) == 0 || (replaces && (folder || entry.folder))) {
        return explain_file(CLAW_INVALID, "write", target, why);
    }
    claw_card_t card;
    claw_card_begin(claw, &card);
    sink_print(claw_card_add(&card, CARD_TITLE), "%s", replaces ? "Move and overwrite" : "Move");
    sink_print(claw_card_add(&card, CARD_BODY), "%s\nto %s", source, target);
    card.subject = span_of(source);
    status = claw_card_approve(&card, why);
    return status == CLAW_OK ? move_with_marks(claw, source, target, folder, why) : status;
}
