// Writing files. A replacement is written to a draft at the root of its own volume, and renamed into place.
#include <string.h>

#include "internal.h"

#define DRAFTS 6 // one for each level of the shell, and two for the innermost command

static void draft_path(char out[CLAW_NAME_BYTES], const char *path, unsigned draft) {
    text_format(out, CLAW_NAME_BYTES, "/%.*s/" CLAW_DRAFT "%u", (int)strcspn(path + 1, "/"), path + 1, draft);
}

claw_status_t claw_make_parents(claw_t *claw, const char *path) {
    char folder[CLAW_PATH_BYTES];
    claw_status_t status = CLAW_OK;
    for (const char *end = strchr(path + 1, '/'); end != NULL && status == CLAW_OK; end = strchr(end + 1, '/')) {
        utf8_copy(folder, sizeof folder, (span_t){path, (size_t)(end - path)});
        status = claw->port.make_folder(claw->port.context, folder);
    }
    return status;
}

static claw_status_t open_making_parents(claw_t *claw, const char *path, claw_mode_t mode, int *file) {
    claw_status_t status = claw->port.open(claw->port.context, path, mode, file);
    if (status == CLAW_ABSENT) {
        status = claw_make_parents(claw, path);
        status = status == CLAW_OK ? claw->port.open(claw->port.context, path, mode, file) : status;
    }
    *file = status == CLAW_OK ? *file : -1;
    return status;
}

static void open_writer(claw_t *claw, claw_writer_t *writer, const char *path, claw_mode_t mode) {
    claw_cache_drop(claw, path);
    *writer = (claw_writer_t){.claw = claw};
    writer->status = open_making_parents(claw, path, mode, &writer->file);
}

void claw_create(claw_t *claw, claw_writer_t *writer, const char *path) {
    open_writer(claw, writer, path, CLAW_CREATE);
}

void claw_append(claw_t *claw, claw_writer_t *writer, const char *path) {
    open_writer(claw, writer, path, CLAW_APPEND);
}

void claw_replace(claw_t *claw, claw_writer_t *writer, const char *path) {
    uint8_t draft = 0;
    while (claw->drafts >> draft & 1) {
        draft++;
    }
    if (draft == DRAFTS) {
        *writer = (claw_writer_t){.claw = claw, .file = -1, .status = CLAW_FAILED};
        return;
    }
    *writer = (claw_writer_t){.claw = claw, .replaces = path, .file = -1, .draft = draft, .unopened = true};
    claw->drafts |= (uint8_t)(1u << draft);
}

// A draft is made only when it is needed, so that a short addition or an abandoned change costs no file.
static void open_draft(claw_writer_t *writer) {
    if (writer->unopened && writer->status == CLAW_OK) {
        char name[CLAW_NAME_BYTES];
        draft_path(name, writer->replaces, writer->draft);
        writer->unopened = false;
        writer->status = open_making_parents(writer->claw, name, CLAW_CREATE, &writer->file);
    }
}

static void write_through(claw_writer_t *writer, const void *bytes, size_t size) {
    const claw_port_t *port = &writer->claw->port;
    open_draft(writer);
    if (writer->status == CLAW_OK && size > 0) {
        writer->status = port->write(port->context, writer->file, bytes, size);
    }
}

static void flush_writer(claw_writer_t *writer) {
    write_through(writer, writer->buffer, writer->held);
    writer->held = 0;
}

static void write_buffered(void *context, const void *bytes, size_t size) {
    claw_writer_t *writer = context;
    writer->size += (uint32_t)size;
    if (writer->held + size > sizeof writer->buffer) {
        flush_writer(writer);
    }
    if (size > sizeof writer->buffer) {
        write_through(writer, bytes, size);
    } else if (size > 0) {
        memcpy(writer->buffer + writer->held, bytes, size);
        writer->held = (uint16_t)(writer->held + size);
    }
}

sink_t claw_writer_sink(claw_writer_t *writer) {
    return (sink_t){write_buffered, writer};
}

claw_status_t claw_rename(claw_t *claw, const char *from, const char *to) {
    claw_cache_drop(claw, from);
    claw_cache_drop(claw, to);
    claw_status_t status = claw->port.rename(claw->port.context, from, to);
    if (status == CLAW_ABSENT) {
        status = claw_make_parents(claw, to);
        status = status == CLAW_OK ? claw->port.rename(claw->port.context, from, to) : status;
    }
    return status;
}

claw_status_t claw_seal(claw_writer_t *writer, claw_file_t *draft) {
    const claw_port_t *port = &writer->claw->port;
    open_draft(writer);
    if (writer->file >= 0) {
        flush_writer(writer);
        claw_status_t closed = port->close(port->context, writer->file);
        writer->status = writer->status == CLAW_OK ? closed : writer->status;
        writer->file = -1;
    }
    if (draft == NULL || writer->status != CLAW_OK) {
        return writer->status;
    }
    char name[CLAW_NAME_BYTES];
    draft_path(name, writer->replaces, writer->draft);
    return claw_open(writer->claw, draft, name);
}

claw_status_t claw_commit(claw_writer_t *writer) {
    claw_t *claw = writer->claw;
    claw_seal(writer, NULL);
    if (writer->replaces != NULL) {
        char name[CLAW_NAME_BYTES];
        draft_path(name, writer->replaces, writer->draft);
        writer->status = writer->status == CLAW_OK ? claw_rename(claw, name, writer->replaces) : writer->status;
        if (writer->status != CLAW_OK && !writer->unopened) {
            claw_remove(claw, name);
        }
        claw->drafts &= (uint8_t) ~(1u << writer->draft);
        writer->replaces = NULL;
    }
    return writer->status;
}

void claw_abandon(claw_writer_t *writer) {
    writer->status = CLAW_STOPPED;
    claw_commit(writer);
}

claw_status_t claw_remove(claw_t *claw, const char *path) {
    claw_cache_drop(claw, path);
    return claw->port.remove(claw->port.context, path);
}

void claw_empty_folder(claw_t *claw, const char *folder) {
    char path[CLAW_PATH_BYTES];
    for (claw_entry_t entry = {.brief = true}; claw_next_entry(claw, folder, &entry);) {
        if (!entry.folder && text_format(path, sizeof path, "%s/%s", folder, entry.name)) {
            claw_remove(claw, path);
        }
    }
}

void claw_remove_drafts(claw_t *claw, const char *root) {
    char name[CLAW_NAME_BYTES];
    for (unsigned draft = 0; draft < DRAFTS; draft++) {
        draft_path(name, root, draft);
        claw_remove(claw, name);
    }
}
