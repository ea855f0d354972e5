#include "catalogue.h"

#include <string.h>

#include "backend.h"
#include "models_json.h"
#include "runtime/guard.h"

#define CATALOGUE_FORM "{\"version\": 1, \"models\": [{\"backend\": \"ollama\", \"id\": \"qwen3\"}]}"

enum { CATALOGUE_LIST = JSON_FIRST_NODE, CATALOGUE_ENTRY };
enum { CATALOGUE_NOTHING, CATALOGUE_VERSION, CATALOGUE_BACKEND, CATALOGUE_ID, CATALOGUE_ABOUT, CATALOGUE_THINKING };

static const json_route_t catalogue_routes[] = {
    {JSON_ROOT, "version", JSON_NO_NODE, CATALOGUE_VERSION},
    {JSON_ROOT, "models", CATALOGUE_LIST, CATALOGUE_NOTHING},
    {CATALOGUE_LIST, "", CATALOGUE_ENTRY, CATALOGUE_NOTHING},
    {CATALOGUE_ENTRY, "backend", JSON_NO_NODE, CATALOGUE_BACKEND},
    {CATALOGUE_ENTRY, "id", JSON_NO_NODE, CATALOGUE_ID},
    {CATALOGUE_ENTRY, "about", JSON_NO_NODE, CATALOGUE_ABOUT},
    {CATALOGUE_ENTRY, "thinking", JSON_NO_NODE, CATALOGUE_THINKING},
    {0},
};

typedef struct {
    char backend[16];
    char id[128];
    char about[64];
    char thinking[16];
} model_entry_t;

// Reads a catalogue as it is pushed through a sink.
typedef struct {
    void (*visit)(void *context, const model_entry_t *entry); // may be NULL
    void *context;
    json_path_t path;
    model_entry_t entry;
    text_buffer_t value;
    char version[4];
    bool started, has_list, invalid;
    json_kind_t last;
    unsigned newlines, bad_line; // The latter counts from 1, and is 0 while all is well.
} catalogue_t;

static text_buffer_t catalogue_slot(catalogue_t *catalogue, uint8_t slot) {
    model_entry_t *entry = &catalogue->entry;
    char *const texts[] = {NULL, catalogue->version, entry->backend, entry->id, entry->about, entry->thinking};
    const size_t sizes[] = {0,
                            sizeof catalogue->version,
                            sizeof entry->backend,
                            sizeof entry->id,
                            sizeof entry->about,
                            sizeof entry->thinking};
    return text_buffer(texts[slot], sizes[slot]);
}

static void close_catalogue_entry(catalogue_t *catalogue) {
    const model_entry_t *entry = &catalogue->entry;
    catalogue->invalid |= claw_backend(entry->backend) == NULL || entry->id[0] == '\0';
    if (catalogue->visit != NULL) {
        catalogue->visit(catalogue->context, entry);
    }
    catalogue->entry = (model_entry_t){0};
}

static void take_catalogue_match(catalogue_t *catalogue, const json_match_t *match) {
    json_kind_t kind = match->token.kind;
    catalogue->has_list |= match->route->node == CATALOGUE_LIST && kind == JSON_ARRAY;
    if (match->route->node == CATALOGUE_ENTRY && kind != JSON_OBJECT) {
        close_catalogue_entry(catalogue); // A value that is no object makes an empty entry, which is refused.
    } else if (match->route->slot != CATALOGUE_NOTHING && !match->nested) {
        catalogue->value = match->first ? catalogue_slot(catalogue, match->route->slot) : catalogue->value;
        sink_put(text_buffer_sink(&catalogue->value), match->token.text);
        catalogue->invalid |= catalogue->value.cut && match->route->slot == CATALOGUE_ID;
    }
}

static void drain_catalogue(catalogue_t *catalogue) {
    json_match_t match;
    while (json_path_next(&catalogue->path, &match)) {
        take_catalogue_match(catalogue, &match);
    }
    catalogue->last = match.token.kind;
    if (catalogue->bad_line == 0 && (catalogue->last == JSON_ERROR || catalogue->invalid)) {
        catalogue->bad_line = catalogue->newlines + 1;
    }
}

static void feed_catalogue(void *context, const void *bytes, size_t size) {
    catalogue_t *catalogue = context;
    size_t skipped = !catalogue->started && size >= 3 && memcmp(bytes, CLAW_BOM, 3) == 0 ? 3 : 0;
    if (!catalogue->started) {
        json_path_begin(&catalogue->path, catalogue_routes);
        catalogue->started = true;
    }
    for (const char *at = (const char *)bytes + skipped, *end = (const char *)bytes + size; at < end;) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        const char *next = newline != NULL ? newline + 1 : end;
        json_feed(&catalogue->path.reader, (span_t){at, (size_t)(next - at)});
        drain_catalogue(catalogue);
        catalogue->newlines += newline != NULL;
        at = next;
    }
}

static bool finish_catalogue(catalogue_t *catalogue) {
    json_finish(&catalogue->path.reader);
    drain_catalogue(catalogue);
    return catalogue->last == JSON_DONE && catalogue->has_list && !catalogue->invalid &&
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
    claw_thinker_t thinker;
} model_search_t;

static claw_thinker_t thinker_named(const char *name) {
    static const char *const names[] = {[CLAW_THINKS_BY_BUDGET] = "budget",
                                        [CLAW_THINKS_ALWAYS] = "always",
                                        [CLAW_THINKS_BETWEEN_TOOLS] = "between_tools"};
    claw_thinker_t thinker = CLAW_THINKS_BETWEEN_TOOLS;
    while (thinker > CLAW_THINKS_BY_EFFORT && strcmp(names[thinker], name) != 0) {
        thinker--;
    }
    return thinker;
}

// An entry also covers its dated snapshots, whose names go on after its own.
static void match_model(void *context, const model_entry_t *entry) {
    model_search_t *search = context;
    if (strcmp(entry->backend, search->target->backend->name) == 0 &&
        strncmp(entry->id, search->target->model, strlen(entry->id)) == 0) {
        claw_thinker_t thinker = thinker_named(entry->thinking);
        search->thinker = entry->thinking[0] != '\0' ? thinker : search->thinker;
    }
}

claw_thinker_t claw_catalogue_thinker(claw_t *claw, const claw_target_t *target) {
    // What the built-in one knows of a model stays true when the user's leaves it out.
    model_search_t search = {target, CLAW_THINKS_BY_EFFORT};
    catalogue_t catalogue = {.visit = match_model, .context = &search};
    feed_catalogue(&catalogue, models_json, strlen(models_json));
    catalogue = (catalogue_t){.visit = match_model, .context = &search};
    if (claw_stat(claw, CLAW_CATALOGUE, &(claw_entry_t){0}) == CLAW_OK) {
        (void)claw_copy_path(claw, CLAW_CATALOGUE, CLAW_WHOLE, (sink_t){feed_catalogue, &catalogue});
    }
    return search.thinker;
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
