#include "catalogue.h"

#include <string.h>

#include "backend.h"
#include "models_json.h"
#include "runtime/guard.h"

#define CATALOGUE_FORM "{\"version\": 1, \"models\": [{\"backend\": \"ollama\", \"id\": \"qwen3\"}]}"

enum { CATALOGUE_TOP_DEPTH = 1, CATALOGUE_LIST_DEPTH, CATALOGUE_ENTRY_DEPTH };

typedef struct {
    char backend[16];
    char id[128];
    char about[64];
    char thinking[12];
} model_entry_t;

// Reads a catalogue as it is pushed through a sink.
typedef struct {
    void (*visit)(void *context, const model_entry_t *entry); // may be NULL
    void *context;
    json_reader_t reader;
    model_entry_t entry;
    text_buffer_t value;
    char section[12], key[12], version[4];
    bool started, in_token, has_list, unsound;
    json_kind_t last;
    unsigned newlines, bad_line; // The latter counts from 1, and is 0 while all is well.
} catalogue_t;

#define BUFFER_OF(array) text_buffer(array, sizeof(array))

// Returns where the token that is starting belongs, or a buffer with no bytes.
static text_buffer_t catalogue_place(catalogue_t *catalogue, json_kind_t kind) {
    model_entry_t *entry = &catalogue->entry;
    if (catalogue->reader.depth == CATALOGUE_TOP_DEPTH) {
        if (kind == JSON_KEY) {
            return BUFFER_OF(catalogue->section);
        }
        return strcmp(catalogue->section, "version") == 0 ? BUFFER_OF(catalogue->version) : (text_buffer_t){0};
    }
    if (strcmp(catalogue->section, "models") != 0 || catalogue->reader.depth != CATALOGUE_ENTRY_DEPTH) {
        catalogue->unsound |=
            catalogue->reader.depth == CATALOGUE_LIST_DEPTH && strcmp(catalogue->section, "models") == 0;
        return (text_buffer_t){0};
    }
    if (kind == JSON_KEY) {
        return BUFFER_OF(catalogue->key);
    }
    if (strcmp(catalogue->key, "backend") == 0) {
        return BUFFER_OF(entry->backend);
    }
    if (strcmp(catalogue->key, "id") == 0) {
        return BUFFER_OF(entry->id);
    }
    if (strcmp(catalogue->key, "about") == 0) {
        return BUFFER_OF(entry->about);
    }
    return strcmp(catalogue->key, "thinking") == 0 ? BUFFER_OF(entry->thinking) : (text_buffer_t){0};
}

static void close_catalogue_entry(catalogue_t *catalogue) {
    const model_entry_t *entry = &catalogue->entry;
    catalogue->unsound |= claw_backend(entry->backend) == NULL || entry->id[0] == '\0';
    if (catalogue->visit != NULL) {
        catalogue->visit(catalogue->context, entry);
    }
    catalogue->entry = (model_entry_t){0};
}

static void take_catalogue_token(catalogue_t *catalogue, json_token_t token) {
    if (token.kind == JSON_OBJECT || token.kind == JSON_ARRAY || token.kind == JSON_CLOSE) {
        if (catalogue->reader.depth == CATALOGUE_LIST_DEPTH && strcmp(catalogue->section, "models") == 0) {
            catalogue->has_list |= token.kind == JSON_ARRAY;
            if (token.kind == JSON_CLOSE) {
                close_catalogue_entry(catalogue);
            }
        }
        return;
    }
    if (!catalogue->in_token) {
        catalogue->value = catalogue_place(catalogue, token.kind);
    }
    catalogue->in_token = token.partial;
    if (catalogue->value.bytes != NULL) {
        sink_put(text_buffer_sink(&catalogue->value), token.text);
        catalogue->unsound |= catalogue->value.cut && catalogue->value.bytes == catalogue->entry.id;
    }
}

static void drain_catalogue(catalogue_t *catalogue) {
    for (;;) {
        json_token_t token = json_next(&catalogue->reader);
        catalogue->last = token.kind;
        if (catalogue->bad_line == 0 && (token.kind == JSON_ERROR || catalogue->unsound)) {
            catalogue->bad_line = catalogue->newlines + 1;
        }
        if (token.kind == JSON_MORE || token.kind == JSON_DONE || token.kind == JSON_ERROR) {
            return;
        }
        take_catalogue_token(catalogue, token);
    }
}

static void feed_catalogue(void *context, const void *bytes, size_t size) {
    static const char byte_order_mark[3] = {'\xEF', '\xBB', '\xBF'};
    catalogue_t *catalogue = context;
    bool marked = !catalogue->started && size >= 3 && memcmp(bytes, byte_order_mark, 3) == 0;
    size_t skipped = marked ? sizeof byte_order_mark : 0;
    catalogue->started = true;
    for (const char *at = (const char *)bytes + skipped, *end = (const char *)bytes + size; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        const char *next = newline != NULL ? newline + 1 : end;
        json_feed(&catalogue->reader, (span_t){at, (size_t)(next - at)});
        drain_catalogue(catalogue);
        catalogue->newlines += newline != NULL;
        at = next;
    }
}

static bool finish_catalogue(catalogue_t *catalogue) {
    json_finish(&catalogue->reader);
    drain_catalogue(catalogue);
    return catalogue->last == JSON_DONE && catalogue->has_list && !catalogue->unsound &&
           strcmp(catalogue->version, "1") == 0;
}

// A missing list or version has no line.
static void put_bad_line(const catalogue_t *catalogue, sink_t why) {
    if (catalogue->bad_line > 0) {
        sink_print(why, "line %u: ", catalogue->bad_line);
    }
}

static void copy_catalogue(claw_t *claw, sink_t sink) {
    if (claw_copy_path(claw, CLAW_CATALOGUE, CLAW_WHOLE, sink) == CLAW_ABSENT) {
        sink_put(sink, span_of(models_json));
    }
}

typedef struct {
    const claw_target_t *target;
    bool budget;
} model_search_t;

// An entry also covers its dated snapshots, whose names go on after its own.
static void match_model(void *context, const model_entry_t *entry) {
    model_search_t *search = context;
    if (strcmp(entry->backend, search->target->backend->name) == 0 &&
        strncmp(entry->id, search->target->model, strlen(entry->id)) == 0) {
        search->budget = strcmp(entry->thinking, "budget") == 0;
    }
}

bool claw_catalogue_wants_budget(claw_t *claw, const claw_target_t *target) {
    // What the built-in one knows of a model stays true when the user's leaves it out.
    model_search_t search = {target, false};
    catalogue_t catalogue = {.visit = match_model, .context = &search};
    feed_catalogue(&catalogue, models_json, strlen(models_json));
    catalogue = (catalogue_t){.visit = match_model, .context = &search};
    (void)claw_copy_path(claw, CLAW_CATALOGUE, CLAW_WHOLE, (sink_t){feed_catalogue, &catalogue});
    return search.budget;
}

typedef struct {
    sink_t out;
    const claw_backend_t *backend;
    char model[CLAW_VALUE_BYTES];
    bool listed;
} model_listing_t;

static void list_model(void *context, const model_entry_t *entry) {
    model_listing_t *listing = context;
    bool chosen = claw_backend(entry->backend) == listing->backend && strcmp(entry->id, listing->model) == 0;
    listing->listed |= chosen;
    sink_print(listing->out, "%c %s%.*s %s%s%s\n", chosen ? '*' : ' ', entry->backend,
               (int)(strlen("openrouter") - strlen(entry->backend)), "          ", entry->id,
               entry->about[0] != '\0' ? "  " : "", entry->about);
}

static bool list_models(claw_t *claw, sink_t out, sink_t why) {
    catalogue_t catalogue = {0};
    copy_catalogue(claw, (sink_t){feed_catalogue, &catalogue});
    if (!finish_catalogue(&catalogue)) {
        put_bad_line(&catalogue, why);
        sink_print(why, CLAW_CATALOGUE " is not like " CATALOGUE_FORM "; `claw models reset` removes it");
        return false;
    }
    model_listing_t listing = {.out = out, .backend = claw_chosen_backend(claw, (sink_t){0})};
    bool has_model = listing.backend != NULL && claw_backend_setting(claw, listing.backend, "model", listing.model);
    catalogue = (catalogue_t){.visit = list_model, .context = &listing};
    copy_catalogue(claw, (sink_t){feed_catalogue, &catalogue});
    if (has_model && !listing.listed) {
        sink_print(out, "* %s %s  not in the catalogue\n", listing.backend->name, listing.model);
    }
    return true;
}

static bool report_catalogue(claw_status_t status, sink_t why) {
    if (status != CLAW_OK) {
        sink_print(why, "cannot change " CLAW_CATALOGUE ": %s", claw_status_text(status));
    }
    return status == CLAW_OK;
}

// The model can have a schedule run this command.
static bool may_change_catalogue(claw_t *claw, const char *title, sink_t why) {
    return claw_approve(claw, title, span_of(CLAW_CATALOGUE), why) == CLAW_OK;
}

static bool set_catalogue(claw_t *claw, span_t json, sink_t why) {
    catalogue_t catalogue = {0};
    feed_catalogue(&catalogue, json.bytes, json.size);
    if (!finish_catalogue(&catalogue)) {
        put_bad_line(&catalogue, why);
        sink_print(why, "a catalogue is JSON like " CATALOGUE_FORM ", with known backends and ids of under 128 bytes");
        return false;
    }
    if (!may_change_catalogue(claw, "Replace the list of models", why)) {
        return false;
    }
    claw_writer_t writer;
    claw_replace(claw, &writer, CLAW_CATALOGUE);
    sink_print(claw_writer_sink(&writer), "%.*s\n", (int)json.size, json.bytes);
    return report_catalogue(claw_commit(&writer), why);
}

bool claw_catalogue_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    span_t verb = span_word(&rest);
    rest = span_trim(rest);
    if (span_is(verb, "set")) {
        return set_catalogue(claw, rest, why);
    }
    if (verb.size == 0) {
        return list_models(claw, out, why);
    }
    if (span_is(verb, "json") && rest.size == 0) {
        copy_catalogue(claw, out);
        return true;
    }
    if (span_is(verb, "reset") && rest.size == 0) {
        if (!may_change_catalogue(claw, "Remove the list of models", why)) {
            return false;
        }
        claw_status_t status = claw_remove(claw, CLAW_CATALOGUE);
        return status == CLAW_ABSENT || report_catalogue(status, why);
    }
    sink_print(why, "use models, models json, models set JSON or models reset");
    return false;
}
