// Files through the C library, which on the chip reaches LittleFS and a FAT card.
#define _DEFAULT_SOURCE // NOLINT(bugprone-reserved-identifier): it is how truncate and d_type are asked for.
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent_port.h"

typedef struct {
    char text[NATIVE_PATH_BYTES];
} native_t;

static native_t native(const char *path) {
    native_t converted;
    agent_platform_path(path, converted.text);
    return converted;
}

static claw_status_t outcome(bool done) {
    if (done) {
        return CLAW_OK;
    }
    switch (errno) {
    case ENOENT:
        return CLAW_ABSENT;
    case EEXIST:
    case EISDIR:
    case ENOTDIR:
    case ENOTEMPTY:
        return CLAW_INVALID;
    case ENAMETOOLONG:
        return CLAW_TOO_BIG;
    case ENOSPC:
        return CLAW_FULL;
    default:
        return CLAW_FAILED;
    }
}

static claw_status_t stat_path(void *context, const char *path, claw_entry_t *entry) {
    (void)context;
    struct stat found;
    if (stat(native(path).text, &found) != 0) {
        return outcome(false);
    }
    entry->folder = S_ISDIR(found.st_mode);
    entry->size = entry->folder ? 0 : (uint32_t)found.st_size;
    entry->stamp = (uint32_t)found.st_mtime;
    (void)snprintf(entry->name, sizeof entry->name, "%s", strrchr(path, '/') + 1);
    return CLAW_OK;
}

static bool is_folder(const char *path) {
    claw_entry_t entry;
    return stat_path(NULL, path, &entry) == CLAW_OK && entry.folder;
}

static claw_status_t open_path(void *context, const char *path, claw_mode_t mode, int *file) {
    (void)context;
    static const int flags[] = {
        [CLAW_READ] = O_RDONLY,
        [CLAW_CREATE] = O_WRONLY | O_CREAT | O_TRUNC,
        [CLAW_APPEND] = O_WRONLY | O_CREAT | O_APPEND,
    };
    if (is_folder(path)) {
        return CLAW_INVALID;
    }
    *file = open(native(path).text, flags[mode], 0600);
    return outcome(*file >= 0);
}

// A seek and a read leave the file system's cache where the next read will want it, as pread would not.
static claw_status_t read_file(void *context, int file, uint32_t offset, void *bytes, size_t *size) {
    (void)context;
    ssize_t got = lseek(file, (off_t)offset, SEEK_SET) < 0 ? -1 : read(file, bytes, *size);
    *size = got < 0 ? 0 : (size_t)got;
    return outcome(got >= 0);
}

static claw_status_t write_file(void *context, int file, const void *bytes, size_t size) {
    (void)context;
    ssize_t written = write(file, bytes, size);
    return written >= 0 && (size_t)written < size ? CLAW_FULL : outcome(written >= 0);
}

static claw_status_t close_file(void *context, int file) {
    (void)context;
    return outcome(close(file) == 0);
}

static claw_status_t truncate_path(void *context, const char *path, uint32_t size) {
    (void)context;
    return outcome(truncate(native(path).text, (off_t)size) == 0);
}

// FAT cannot rename onto a file. The old one steps aside first, so that a power cut leaves it under another name.
static claw_status_t replace_in_steps(const char *from, const char *to) {
    char aside[NATIVE_PATH_BYTES + sizeof ".replaced"];
    (void)snprintf(aside, sizeof aside, "%s.replaced", to);
    if (rename(to, aside) != 0) {
        return outcome(false);
    }
    claw_status_t status = outcome(rename(from, to) == 0);
    (void)(status == CLAW_OK ? unlink(aside) : rename(aside, to));
    return status;
}

static claw_status_t rename_path(void *context, const char *from, const char *to) {
    (void)context;
    if (is_folder(to)) {
        return CLAW_INVALID;
    }
    native_t source = native(from), target = native(to);
    if (rename(source.text, target.text) == 0) {
        return CLAW_OK;
    }
    return errno == EEXIST ? replace_in_steps(source.text, target.text) : outcome(false);
}

static claw_status_t remove_path(void *context, const char *path) {
    (void)context;
    return outcome((is_folder(path) ? rmdir : unlink)(native(path).text) == 0);
}

static claw_status_t make_folder(void *context, const char *path) {
    (void)context;
    return is_folder(path) ? CLAW_OK : outcome(mkdir(native(path).text, 0700) == 0);
}

#define WINDOW_BYTES 4096

// The next names of a folder that is being stepped through, so that it is not read again for each. A window is on the
// heap until its listing ends, one begins that is not below it, or TLS needs the room.
typedef struct window {
    struct window *outer; // of a folder that this one is in
    char folder[CLAW_PATH_BYTES];
    size_t size, last, next; // offsets: of the end, the last name and the next to give
    const char *given;
    claw_status_t end; // CLAW_OK if more names may follow these
    char names[];      // in order, each with a terminator and then its d_type
} window_t;

static size_t item_size(const char *name) {
    return strlen(name) + 2;
}

// Makes room by dropping the last names. Once one has gone, nothing after those that remain may come in.
static void add_to_window(window_t *window, const struct dirent *found) {
    const char *name = found->d_name;
    size_t size = item_size(name);
    bool is_last = window->size == 0 || strcmp(name, window->names + window->last) > 0;
    if (is_last && (window->end == CLAW_OK || window->size + size > WINDOW_BYTES)) {
        window->end = CLAW_OK;
        return;
    }
    size_t at = is_last ? window->size : 0;
    while (at < window->size && strcmp(window->names + at, name) < 0) {
        at += item_size(window->names + at);
    }
    memmove(window->names + at + size, window->names + at, window->size - at);
    memcpy(window->names + at, name, size - 1);
    window->names[at + size - 1] = (char)found->d_type;
    size_t filled = window->size + size;
    size_t kept = at + size <= WINDOW_BYTES ? at : 0;
    while (kept < filled && kept + item_size(window->names + kept) <= WINDOW_BYTES) {
        window->last = kept;
        kept += item_size(window->names + kept);
    }
    window->size = kept;
    window->end = kept < filled ? CLAW_OK : window->end;
}

static claw_status_t fill_window(window_t *window, const char *after) {
    DIR *listing = opendir(native(window->folder).text);
    if (listing == NULL) {
        return outcome(false);
    }
    claw_status_t end = CLAW_ABSENT;
    for (const struct dirent *found = readdir(listing); found != NULL; found = readdir(listing)) {
        const char *name = found->d_name;
        size_t size = strlen(name);
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) {
            continue;
        }
        if (size >= CLAW_NAME_BYTES || strlen(window->folder) + 1 + size >= CLAW_PATH_BYTES) {
            end = CLAW_TOO_BIG;
        } else if (strcmp(name, after) > 0) {
            add_to_window(window, found);
        }
    }
    (void)closedir(listing);
    window->end = window->end == CLAW_OK ? CLAW_OK : end;
    return CLAW_OK;
}

static window_t *innermost;

static void pop_window(void) {
    window_t *window = innermost;
    innermost = window->outer;
    free(window);
}

void agent_files_drop_listings(void) {
    while (innermost != NULL) {
        pop_window();
    }
}

// The outer windows may hold little more than a full one, whatever the depth.
static claw_status_t push_window(const char *folder, const char *after) {
    size_t held = 0;
    for (const window_t *outer = innermost; outer != NULL; outer = outer->outer) {
        held += outer->size;
    }
    while (innermost != NULL && held > WINDOW_BYTES + WINDOW_BYTES / 4) {
        held -= innermost->size;
        pop_window();
    }
    window_t *window = malloc(sizeof *window + WINDOW_BYTES + CLAW_NAME_BYTES + 1);
    if (window == NULL) {
        return CLAW_FAILED;
    }
    *window = (window_t){.outer = innermost, .end = CLAW_ABSENT};
    (void)snprintf(window->folder, sizeof window->folder, "%s", folder);
    claw_status_t status = fill_window(window, after);
    if (status != CLAW_OK) {
        free(window);
        return status;
    }
    window_t *fitted = realloc(window, sizeof *window + window->size);
    innermost = fitted != NULL ? fitted : window;
    return CLAW_OK;
}

// Leaves only the windows of the folders above this one, and its own if that goes on from this name. Reports the
// latter.
static bool find_window(const char *folder, const char *after) {
    while (innermost != NULL) {
        size_t size = strlen(innermost->folder);
        bool within = strncmp(innermost->folder, folder, size) == 0;
        if (within && folder[size] == '/') {
            return false;
        }
        if (within && folder[size] == '\0' && innermost->given != NULL && strcmp(innermost->given, after) == 0 &&
            (innermost->next < innermost->size || innermost->end != CLAW_OK)) {
            return true;
        }
        pop_window();
    }
    return false;
}

// LittleFS and FAT search a folder from its start for each stat, so one is made only for a caller that needs it.
static claw_status_t next_entry(void *context, const char *folder, claw_entry_t *entry) {
    for (;;) {
        claw_status_t status = find_window(folder, entry->name) ? CLAW_OK : push_window(folder, entry->name);
        if (status != CLAW_OK) {
            return status;
        }
        if (innermost->next == innermost->size) {
            status = innermost->end;
            pop_window();
            return status;
        }
        const char *name = innermost->names + innermost->next;
        innermost->given = name;
        innermost->next += item_size(name);
        memcpy(entry->name, name, strlen(name) + 1);
        char type = name[strlen(name) + 1];
        if (entry->brief && (type == DT_DIR || type == DT_REG)) {
            entry->folder = type == DT_DIR;
            return CLAW_OK;
        }
        char path[CLAW_PATH_BYTES + CLAW_NAME_BYTES];
        (void)snprintf(path, sizeof path, "%s/%s", folder, entry->name);
        status = stat_path(context, path, entry);
        if (status != CLAW_ABSENT) { // or else it has gone since the window was filled
            return status;
        }
    }
}

void agent_files_fill(claw_port_t *port) {
    port->open = open_path;
    port->read = read_file;
    port->write = write_file;
    port->close = close_file;
    port->truncate = truncate_path;
    port->rename = rename_path;
    port->remove = remove_path;
    port->make_folder = make_folder;
    port->stat = stat_path;
    port->next_entry = next_entry;
}
