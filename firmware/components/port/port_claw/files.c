// Files through the C library, which on the chip reaches LittleFS and a FAT card.
#define _POSIX_C_SOURCE 200809L // NOLINT(bugprone-reserved-identifier): it is how truncate is asked for.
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

// The next names of the folder that is being stepped through, so that it is not read again for each.
#define WINDOW_NAMES 64

typedef struct {
    char folder[CLAW_PATH_BYTES];
    char names[WINDOW_NAMES][CLAW_NAME_BYTES]; // in order
    size_t count, given;
    claw_status_t end; // CLAW_OK if more names may follow these
} window_t;

static void add_to_window(window_t *window, const char *name) {
    size_t at = window->count;
    while (at > 0 && strcmp(name, window->names[at - 1]) < 0) {
        at--;
    }
    if (at < WINDOW_NAMES) {
        window->count += window->count < WINDOW_NAMES;
        memmove(window->names + at + 1, window->names + at, (window->count - 1 - at) * CLAW_NAME_BYTES);
        memcpy(window->names[at], name, strlen(name) + 1);
    }
}

static claw_status_t fill_window(window_t *window, const char *folder, const char *after) {
    window->count = window->given = 0;
    window->end = CLAW_ABSENT;
    (void)snprintf(window->folder, sizeof window->folder, "%s", folder);
    DIR *listing = opendir(native(folder).text);
    if (listing == NULL) {
        return outcome(false);
    }
    for (const struct dirent *found = readdir(listing); found != NULL; found = readdir(listing)) {
        const char *name = found->d_name;
        size_t size = strlen(name);
        if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0) {
            continue;
        }
        if (size >= CLAW_NAME_BYTES || strlen(folder) + 1 + size >= CLAW_PATH_BYTES) {
            window->end = CLAW_TOO_BIG;
        } else if (strcmp(name, after) > 0) {
            add_to_window(window, name);
        }
    }
    (void)closedir(listing);
    window->end = window->count == WINDOW_NAMES ? CLAW_OK : window->end;
    return CLAW_OK;
}

static claw_status_t step_window(window_t *window, const char *folder, claw_entry_t *entry) {
    bool goes_on = window->given > 0 && strcmp(window->folder, folder) == 0 &&
                   strcmp(window->names[window->given - 1], entry->name) == 0;
    claw_status_t status = goes_on ? CLAW_OK : fill_window(window, folder, entry->name);
    while (status == CLAW_OK) {
        if (window->given == window->count) {
            status = window->end == CLAW_OK ? fill_window(window, folder, entry->name) : window->end;
            continue;
        }
        char path[CLAW_PATH_BYTES + CLAW_NAME_BYTES];
        memcpy(entry->name, window->names[window->given++], sizeof entry->name);
        (void)snprintf(path, sizeof path, "%s/%s", folder, entry->name);
        claw_status_t found = stat_path(NULL, path, entry);
        if (found != CLAW_ABSENT) { // or else it has gone since the window was filled
            return found;
        }
    }
    return status;
}

// The window is on the heap from the start of a listing until the end of one.
static claw_status_t next_entry(void *context, const char *folder, claw_entry_t *entry) {
    (void)context;
    static window_t *window;
    window = window != NULL ? window : calloc(1, sizeof *window);
    claw_status_t status = window != NULL ? step_window(window, folder, entry) : CLAW_FAILED;
    if (status != CLAW_OK) {
        free(window);
        window = NULL;
    }
    return status;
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
