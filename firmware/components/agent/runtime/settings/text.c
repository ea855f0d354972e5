#include "runtime/text.h"

#include <string.h>

#include "runtime/state.h"

// Follows a wording as it streams past. With arguments it fills them in; without, it lists the conversions.
typedef struct {
    sink_t sink;
    va_list *arguments;
    bool percent; // the last byte was a percent sign
} filler_t;

// A percent sign that no letter, digit, dot or star follows is plain text, as in "100% sure".
static bool starts_conversion(char letter) {
    return (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') || (letter >= '0' && letter <= '9') ||
           letter == '.' || letter == '*';
}

static void fill_plain(const filler_t *filler, span_t text) {
    if (filler->arguments != NULL) {
        sink_put(filler->sink, text);
    }
}

// Deals with the byte after a percent sign. Returns true if that used it up.
static bool fill_conversion(filler_t *filler, char letter) {
    filler->percent = false;
    if (!starts_conversion(letter)) {
        fill_plain(filler, span_of("%"));
        return letter == '%';
    }
    if (filler->arguments != NULL) {
        sink_vprint(filler->sink, letter == 's' ? "%s" : "%d", filler->arguments);
    } else {
        sink_put(filler->sink, (span_t){&letter, 1});
    }
    return true;
}

static void fill(void *context, const void *bytes, size_t size) {
    filler_t *filler = context;
    const char *text = bytes;
    size_t start = 0;
    for (size_t i = 0; i < size; i++) {
        if (filler->percent && fill_conversion(filler, text[i])) {
            start = i + 1;
        } else if (text[i] == '%' || text[i] == '\r') {
            fill_plain(filler, (span_t){text + start, i - start});
            filler->percent = text[i] == '%';
            start = i + 1;
        }
    }
    fill_plain(filler, (span_t){text + start, size - start});
}

#define CONVERSIONS_BYTES 16

static void list_conversions(span_t wording, text_buffer_t *list) {
    fill(&(filler_t){.sink = text_buffer_sink(list)}, wording.bytes, wording.size);
}

static bool has_conversions_of(const claw_text_t *text, const text_buffer_t *list) {
    char wanted[CONVERSIONS_BYTES];
    text_buffer_t buffer = text_buffer(wanted, sizeof wanted);
    list_conversions(span_of(text->default_text), &buffer);
    return !list->cut && strcmp(wanted, list->bytes) == 0;
}

static void text_path(char path[CLAW_PATH_BYTES], const claw_text_t *text) {
    text_format(path, CLAW_PATH_BYTES, CLAW_TEXTS "/%s.txt", text->name);
}

// Leaves out the byte order mark and the last line break, which editors add.
static claw_extent_t wording_in(claw_file_t file, uint32_t size) {
    char edge[3];
    size_t got = sizeof edge;
    bool marked = claw_read(file, 0, edge, &got) == CLAW_OK && got == 3 && memcmp(edge, CLAW_BOM, 3) == 0;
    claw_extent_t extent = {marked ? 3 : 0, marked ? size - 3 : size};
    got = 1;
    if (extent.size > 0 && claw_read(file, size - 1, edge, &got) == CLAW_OK && got == 1 && edge[0] == '\n') {
        extent.size--;
    }
    return extent;
}

static bool is_text(claw_t *claw, const char *file) {
    (void)claw;
    const char *suffix = strrchr(file, '.');
    return suffix != NULL && strcmp(suffix, ".txt") == 0;
}

static bool copy_wording(claw_t *claw, const char *name, sink_t sink) {
    char path[CLAW_PATH_BYTES];
    claw_entry_t entry;
    claw_file_t file;
    text_format(path, sizeof path, CLAW_TEXTS "/%s", name);
    if (claw_stat(claw, path, &entry) != CLAW_OK || claw_open(claw, &file, path) != CLAW_OK) {
        return false;
    }
    claw_extent_t extent = wording_in(file, entry.size);
    bool copied = extent.size > 0 && claw_copy(file, extent, sink) == CLAW_OK;
    claw_close(file);
    return copied;
}

// A request asks for dozens of texts, twice, so it looks in their index.
__attribute__((noinline)) static bool use_indexed(claw_t *claw, const claw_text_t *text, sink_t sink) {
    static const claw_index_t index = {CLAW_INDEX_TEXTS, is_text, copy_wording};
    size_t size = strlen(text->name);
    for (claw_indexed_t each = {0}; claw_index_next(claw, &index, &each);) {
        if (strncmp(each.entry.name, text->name, size) == 0 && strcmp(each.entry.name + size, ".txt") == 0) {
            char found[CONVERSIONS_BYTES];
            text_buffer_t list = text_buffer(found, sizeof found);
            claw_index_describe(claw, &index, &each, (sink_t){fill, &(filler_t){.sink = text_buffer_sink(&list)}});
            bool suits = has_conversions_of(text, &list);
            claw_index_describe(claw, &index, &each, suits ? sink : (sink_t){0});
            return suits;
        }
    }
    return false;
}

// Sends the replacement to a sink, if there is one and it suits.
__attribute__((noinline)) static claw_text_state_t use_replacement(claw_t *claw, const claw_text_t *text, sink_t sink) {
    char path[CLAW_PATH_BYTES];
    claw_entry_t entry;
    claw_file_t file;
    text_path(path, text);
    if (claw_stat(claw, path, &entry) != CLAW_OK || claw_open(claw, &file, path) != CLAW_OK) {
        return CLAW_TEXT_DEFAULT;
    }
    char found[CONVERSIONS_BYTES];
    text_buffer_t list = text_buffer(found, sizeof found);
    filler_t lister = {.sink = text_buffer_sink(&list)};
    claw_extent_t extent = wording_in(file, entry.size);
    bool suits = extent.size > 0 && claw_copy(file, extent, (sink_t){fill, &lister}) == CLAW_OK &&
                 has_conversions_of(text, &list);
    if (suits) {
        claw_copy(file, extent, sink);
    }
    claw_close(file);
    return suits ? CLAW_TEXT_REPLACED : CLAW_TEXT_REFUSED;
}

claw_text_state_t claw_text_state(claw_t *claw, const claw_text_t *text) {
    return use_replacement(claw, text, (sink_t){0});
}

void claw_text_show(claw_t *claw, sink_t sink, const claw_text_t *text) {
    if (!(claw->staging ? use_indexed(claw, text, sink) : use_replacement(claw, text, sink) == CLAW_TEXT_REPLACED)) {
        sink_put(sink, span_of(text->default_text));
    }
}

void claw_say(claw_t *claw, sink_t sink, const claw_text_t *text, ...) {
    va_list arguments;
    va_start(arguments, text);
    filler_t filler = {.sink = sink, .arguments = &arguments};
    claw_text_show(claw, (sink_t){fill, &filler}, text);
    if (filler.percent) {
        sink_put(sink, span_of("%"));
    }
    va_end(arguments);
}

claw_status_t claw_text_set(claw_t *claw, const claw_text_t *text, span_t wording) {
    char path[CLAW_PATH_BYTES];
    text_path(path, text);
    if (wording.size == 0) {
        claw_status_t status = claw_remove(claw, path);
        return status == CLAW_ABSENT ? CLAW_OK : status;
    }
    char found[CONVERSIONS_BYTES];
    text_buffer_t list = text_buffer(found, sizeof found);
    list_conversions(wording, &list);
    if (!has_conversions_of(text, &list)) {
        return CLAW_INVALID;
    }
    claw_writer_t writer;
    claw_replace(claw, &writer, path);
    sink_print(claw_writer_sink(&writer), "%.*s\n", (int)wording.size, wording.bytes);
    return claw_commit(&writer);
}
