#include "runtime/table.h"

#include <string.h>

#include "internal.h"
#include "json_writer.h"
#include "print.h"

#define TABLE_VERSION "1"

typedef void (*visit_t)(void *context, claw_file_t file, const claw_member_t *member);

// Someone who edits a table by hand may well leave the quotes off a number, true or false.
static bool suits_table(const claw_member_t *member) {
    if (strcmp(member->key, "version") == 0) {
        return strcmp(member->word, TABLE_VERSION) == 0;
    }
    return member->key[0] != '\0' && (member->kind == JSON_STRING || member->word[0] != '\0');
}

static claw_status_t walk_members(claw_json_t *json, visit_t visit, void *context) {
    claw_member_t member;
    json_kind_t kind = claw_json_next(json).kind == JSON_OBJECT ? JSON_KEY : JSON_ERROR;
    while (kind == JSON_KEY && (kind = claw_json_member(json, &member)) == JSON_KEY) {
        if (!suits_table(&member)) {
            return CLAW_INVALID;
        }
        if (strcmp(member.key, "version") != 0) {
            visit(context, json->file, &member);
        }
    }
    return kind == JSON_CLOSE && claw_json_next(json).kind == JSON_DONE ? CLAW_OK : CLAW_INVALID;
}

static claw_status_t walk_table(claw_file_t file, visit_t visit, void *context) {
    claw_json_t json;
    claw_json_begin(&json, file, CLAW_WHOLE);
    return walk_members(&json, visit, context);
}

static claw_status_t walk_path(claw_t *claw, const char *path, visit_t visit, void *context) {
    claw_file_t file;
    claw_status_t status = claw_open(claw, &file, path);
    if (status == CLAW_OK) {
        status = walk_table(file, visit, context);
        claw_close(file);
    }
    return status;
}

static claw_status_t copy_value(claw_file_t file, const claw_member_t *member, sink_t sink) {
    if (member->size < sizeof member->word) {
        sink_put(sink, (span_t){member->word, member->size});
        return CLAW_OK;
    }
    return claw_unescape(file, member->string, sink);
}

typedef struct {
    const char *key;
    claw_member_t found; // its key is empty until then
} search_t;

static void visit_equal(void *context, claw_file_t file, const claw_member_t *member) {
    search_t *search = context;
    (void)file;
    if (strcmp(member->key, search->key) == 0) {
        search->found = *member;
    }
}

static void visit_later(void *context, claw_file_t file, const claw_member_t *member) {
    search_t *search = context;
    (void)file;
    if (strcmp(member->key, search->key) > 0 &&
        (search->found.key[0] == '\0' || strcmp(member->key, search->found.key) < 0)) {
        search->found = *member;
    }
}

claw_status_t claw_table_copy(claw_t *claw, const char *path, const char *key, sink_t sink) {
    claw_file_t file;
    claw_status_t status = claw_open(claw, &file, path);
    if (status != CLAW_OK) {
        return status;
    }
    search_t search = {.key = key};
    status = walk_table(file, visit_equal, &search);
    if (status == CLAW_OK) {
        status = search.found.key[0] != '\0' ? copy_value(file, &search.found, sink) : CLAW_ABSENT;
    }
    claw_close(file);
    return status;
}

static void count_newlines(void *context, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        *(unsigned *)context += ((const char *)bytes)[i] == '\n';
    }
}

// Returns the line at which a table stops making sense, counted from 1, or 0 if there is none.
static unsigned find_bad_line(claw_t *claw, const char *path) {
    claw_file_t file;
    claw_json_t json;
    unsigned line = 0;
    if (claw_open(claw, &file, path) != CLAW_OK) {
        return 0;
    }
    claw_json_begin(&json, file, CLAW_WHOLE);
    if (walk_members(&json, visit_equal, &(search_t){.key = ""}) != CLAW_OK) {
        uint32_t read = claw_json_offset(&json);
        line = 1;
        claw_copy(file, (claw_extent_t){0, read - (read > 0)}, (sink_t){count_newlines, &line});
    }
    claw_close(file);
    return line;
}

bool claw_table_readable(claw_t *claw, const char *path, sink_t why) {
    claw_status_t status = claw_table_copy(claw, path, "", (sink_t){0});
    if (status == CLAW_ABSENT) {
        return true;
    }
    unsigned line = find_bad_line(claw, path);
    sink_print(why, "Cannot read %s: %s", path, claw_status_text(status));
    if (line > 0) {
        sink_print(why, " at line %u", line);
    }
    sink_print(why, ". It must be a flat JSON object of version 1. Mend it, update the firmware, "
                    "or start afresh with `agent-dial claw erase confirm`.");
    return false;
}

claw_status_t claw_table_get(claw_t *claw, const char *path, const char *key, char *out, size_t capacity) {
    text_buffer_t value = text_buffer(out, capacity);
    claw_status_t status = claw_table_copy(claw, path, key, text_buffer_sink(&value));
    status = value.cut ? CLAW_TOO_BIG : status;
    if (status != CLAW_OK) {
        out[0] = '\0';
    }
    return status;
}

typedef struct {
    text_buffer_t value;
    void (*visit)(void *context, const char *key, const text_buffer_t *value);
    void *context;
} each_t;

static void visit_each(void *context, claw_file_t file, const claw_member_t *member) {
    each_t *each = context;
    each->value = text_buffer(each->value.bytes, each->value.capacity);
    if (copy_value(file, member, text_buffer_sink(&each->value)) != CLAW_OK) {
        each->value.cut = true;
    }
    each->visit(each->context, member->key, &each->value);
}

claw_status_t claw_table_each(claw_t *claw, const char *path, text_buffer_t value,
                              void (*visit)(void *context, const char *key, const text_buffer_t *value),
                              void *context) {
    return walk_path(claw, path, visit_each, &(each_t){value, visit, context});
}

bool claw_table_next(claw_t *claw, const char *path, char key[CLAW_KEY_BYTES]) {
    search_t search = {.key = key};
    if (walk_path(claw, path, visit_later, &search) != CLAW_OK || search.found.key[0] == '\0') {
        return false;
    }
    memcpy(key, search.found.key, CLAW_KEY_BYTES);
    return true;
}

typedef struct {
    const char *key;
    json_writer_t json;
    claw_status_t status;
} rewrite_t;

static void visit_others(void *context, claw_file_t file, const claw_member_t *member) {
    rewrite_t *rewrite = context;
    if (strcmp(member->key, rewrite->key) != 0 && rewrite->status == CLAW_OK) {
        rewrite->status = copy_value(file, member, json_begin_string(&rewrite->json, member->key));
        json_end_string(&rewrite->json);
    }
}

// The start of the new table is kept in claw->chunk too, so that its copy in RAM need not be read back.
static void write_table(void *context, const void *bytes, size_t size) {
    claw_writer_t *writer = context;
    claw_t *claw = writer->claw;
    if (!claw->in_exchange && writer->size + size <= sizeof claw->chunk) {
        memcpy(claw->chunk + writer->size, bytes, size);
    }
    sink_put(claw_writer_sink(writer), (span_t){bytes, size});
}

claw_status_t claw_table_set(claw_t *claw, const char *path, const char *key, const char *value) {
    if (key[0] == '\0' || strlen(key) >= CLAW_KEY_BYTES || strcmp(key, "version") == 0) {
        return CLAW_INVALID;
    }
    claw_writer_t writer;
    claw_replace(claw, &writer, path);
    rewrite_t rewrite = {.key = key, .json = {.sink = {write_table, &writer}}};
    json_begin_object(&rewrite.json, NULL);
    sink_put(json_begin_raw(&rewrite.json, "version"), span_of(TABLE_VERSION));
    claw_status_t status = walk_path(claw, path, visit_others, &rewrite);
    status = status == CLAW_OK || status == CLAW_ABSENT ? rewrite.status : status;
    if (status != CLAW_OK) {
        claw_abandon(&writer);
        return status;
    }
    if (value != NULL) {
        json_put_string(&rewrite.json, key, value);
    }
    json_end_object(&rewrite.json);
    sink_put(rewrite.json.sink, span_of("\n"));
    status = claw_commit(&writer);
    if (status == CLAW_OK && !claw->in_exchange && writer.size <= sizeof claw->chunk) {
        claw_cache_fill(claw, path, (span_t){claw->chunk, writer.size});
    }
    return status;
}

int64_t claw_table_number(claw_t *claw, const char *path, const char *key, int64_t absent) {
    char text[24];
    int64_t number = absent;
    claw_table_get(claw, path, key, text, sizeof text);
    span_to_number(span_of(text), &number);
    return number;
}

claw_status_t claw_table_set_number(claw_t *claw, const char *path, const char *key, int64_t value) {
    char text[24];
    text_format(text, sizeof text, "%lld", (long long)value);
    return claw_table_set(claw, path, key, text);
}
