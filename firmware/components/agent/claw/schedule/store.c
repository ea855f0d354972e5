// Schedules in storage: a table from an id of six digits to "KIND MINUTES SINCE CHAT[/TOPIC] prompt|script ACTION".
// A second, small table has the last firings, so that a firing does not rewrite the actions.
#include <string.h>

#include "internal.h"
#include "json_writer.h"
#include "runtime/file.h"
#include "runtime/table.h"

#define FIRINGS_PATH CLAW_HOME "/firings.json"
#define ROW_BYTES (CLAW_ACTION_BYTES + 96)

static const char *key_of(char key[CLAW_KEY_BYTES], int32_t id) {
    text_format(key, CLAW_KEY_BYTES, "%06d", (int)id);
    return key;
}

static claw_firing_t *find_firing(claw_t *claw, int32_t id) {
    claw_firing_t *firings = claw_state(claw)->schedule.firings;
    for (size_t i = 0; i < CLAW_SCHEDULES; i++) {
        if (firings[i].id == id) {
            return &firings[i];
        }
    }
    return NULL;
}

static void load_firing(void *claw, const char *key, const text_buffer_t *value) {
    claw_firing_t *firing = find_firing(claw, 0);
    int64_t id = 0;
    int64_t time = 0;
    if (firing != NULL && span_to_number(span_of(key), &id) && id > 0 && id <= INT32_MAX &&
        span_to_number(span_of(value->bytes), &time) && time > 0 && time <= UINT32_MAX) {
        *firing = (claw_firing_t){(int32_t)id, (uint32_t)time};
    }
}

// Returns false while their file cannot be read. It is then left alone.
__attribute__((noinline)) static bool load_firings(claw_t *claw) {
    claw_schedule_state_t *state = &claw_state(claw)->schedule;
    if (!state->firings_known) {
        char value[24];
        memset(state->firings, 0, sizeof state->firings);
        claw_status_t status = claw_table_each(claw, FIRINGS_PATH, TEXT_BUFFER(value), load_firing, claw);
        state->firings_known = status == CLAW_OK || status == CLAW_ABSENT;
    }
    return state->firings_known;
}

static void apply_firing(claw_t *claw, schedule_t *schedule) {
    const claw_firing_t *firing = find_firing(claw, schedule->id);
    if (firing != NULL && schedule->kind != SCHEDULE_ONCE && firing->time > schedule->since) {
        schedule->since = firing->time;
    }
}

__attribute__((noinline)) static claw_status_t change_firing(claw_t *claw, claw_firing_t *firing, claw_firing_t value) {
    claw_schedule_state_t *state = &claw_state(claw)->schedule;
    char key[CLAW_KEY_BYTES];
    claw_writer_t writer;
    *firing = value;
    claw_replace(claw, &writer, FIRINGS_PATH);
    json_writer_t json = {.sink = claw_writer_sink(&writer)};
    json_begin_object(&json, NULL);
    json_put_number(&json, "version", 1);
    for (size_t i = 0; i < CLAW_SCHEDULES; i++) {
        if (state->firings[i].id != 0) {
            sink_print(json_begin_string(&json, key_of(key, state->firings[i].id)), "%u",
                       (unsigned)state->firings[i].time);
            json_end_string(&json);
        }
    }
    json_end_object(&json);
    claw_status_t status = claw_commit(&writer);
    state->firings_known = status == CLAW_OK;
    state->looked_at = 0;
    return status;
}

static bool parse_chat(span_t word, schedule_t *schedule) {
    const char *slash = memchr(word.bytes, '/', word.size);
    size_t size = slash != NULL ? (size_t)(slash - word.bytes) : word.size;
    int64_t topic = 0;
    bool valid = slash == NULL || span_to_number((span_t){slash + 1, word.size - size - 1}, &topic);
    schedule->topic = (int32_t)topic;
    return valid && span_to_number((span_t){word.bytes, size}, &schedule->chat);
}

static bool parse_row(span_t row, schedule_t *schedule) {
    schedule->days = schedule_take_days(&row);
    span_t name = schedule->days == 0 ? span_word(&row) : span_of("");
    schedule_kind_t kind = schedule->days != 0     ? SCHEDULE_DAILY
                           : span_is(name, "once") ? SCHEDULE_ONCE
                                                   : SCHEDULE_PERIODIC;
    int64_t minutes = 0;
    if ((kind == SCHEDULE_PERIODIC && !span_is(name, "periodic")) || !span_to_number(span_word(&row), &minutes) ||
        minutes < (kind == SCHEDULE_PERIODIC) || minutes > INT32_MAX / 60 ||
        !span_to_number(span_word(&row), &schedule->since) || schedule->since < DAY_SECONDS ||
        schedule->since > (int64_t)UINT32_MAX * 8 || !parse_chat(span_word(&row), schedule)) {
        return false;
    }
    schedule->kind = kind;
    schedule->minutes = (int32_t)minutes;
    schedule->script = span_is(span_word(&row), "script");
    utf8_copy(schedule->action, sizeof schedule->action, span_trim(row));
    return true;
}

bool schedule_store_find(claw_t *claw, int64_t id, schedule_t *schedule) {
    char key[CLAW_KEY_BYTES];
    char row[ROW_BYTES];
    schedule->id = (int32_t)id;
    if (id <= 0 || id > INT32_MAX ||
        claw_table_get(claw, SCHEDULES_PATH, key_of(key, schedule->id), row, sizeof row) != CLAW_OK ||
        !parse_row(span_of(row), schedule)) {
        return false;
    }
    load_firings(claw);
    apply_firing(claw, schedule);
    return true;
}

bool schedule_store_next(claw_t *claw, schedule_t *schedule) {
    char key[CLAW_KEY_BYTES];
    key_of(key, schedule->id);
    while (claw_hold(claw, SCHEDULES_PATH) == CLAW_OK && claw_table_next(claw, SCHEDULES_PATH, key)) {
        int64_t id = 0;
        if (span_to_number(span_of(key), &id) && id > schedule->id && schedule_store_find(claw, id, schedule)) {
            return true;
        }
    }
    return false;
}

typedef struct {
    claw_t *claw;
    schedule_visit_t visit;
    void *context;
    char damaged[CLAW_KEY_BYTES]; // the key of an entry that is, or empty
} schedule_scan_t;

static void scan_row(void *context, const char *key, const text_buffer_t *row) {
    schedule_scan_t *scan = context;
    char proper[CLAW_KEY_BYTES];
    int64_t id = 0;
    schedule_t schedule = {.id = span_to_number(span_of(key), &id) && id > 0 && id <= INT32_MAX ? (int32_t)id : 0};
    if (schedule.id == 0 || strcmp(key, key_of(proper, schedule.id)) != 0 || row->cut ||
        !parse_row(span_of(row->bytes), &schedule)) {
        utf8_copy(scan->damaged, sizeof scan->damaged, span_of(key));
    } else if (scan->visit != NULL) {
        apply_firing(scan->claw, &schedule);
        scan->visit(scan->context, &schedule);
    }
}

claw_status_t schedule_store_scan(claw_t *claw, schedule_visit_t visit, void *context, sink_t why) {
    char row[ROW_BYTES];
    schedule_scan_t scan = {claw, visit, context, ""};
    load_firings(claw);
    claw_status_t status = claw_table_each(claw, SCHEDULES_PATH, TEXT_BUFFER(row), scan_row, &scan);
    if (status != CLAW_OK && status != CLAW_ABSENT) {
        claw_table_readable(claw, SCHEDULES_PATH, why);
        return CLAW_FAILED;
    }
    if (scan.damaged[0] != '\0') {
        sink_print(why,
                   "The entry \"%s\" of " SCHEDULES_PATH
                   " is damaged, so it never fires. Mend it there, or use `cron rm`.",
                   scan.damaged);
        return CLAW_INVALID;
    }
    return CLAW_OK;
}

bool schedule_store_has(claw_t *claw, int64_t id) {
    char key[CLAW_KEY_BYTES];
    return id > 0 && id <= INT32_MAX &&
           claw_table_copy(claw, SCHEDULES_PATH, key_of(key, (int32_t)id), (sink_t){0}) == CLAW_OK;
}

claw_status_t schedule_store_save(claw_t *claw, const schedule_t *schedule) {
    char key[CLAW_KEY_BYTES];
    char row[ROW_BYTES];
    text_buffer_t buffer = TEXT_BUFFER(row);
    if (schedule->kind == SCHEDULE_DAILY) {
        schedule_print_days(text_buffer_sink(&buffer), schedule->days);
    } else {
        sink_put(text_buffer_sink(&buffer), span_of(schedule->kind == SCHEDULE_ONCE ? "once" : "periodic"));
    }
    sink_print(text_buffer_sink(&buffer), " %d %lld %lld", (int)schedule->minutes, (long long)schedule->since,
               (long long)schedule->chat);
    if (schedule->topic != 0) {
        sink_print(text_buffer_sink(&buffer), "/%d", (int)schedule->topic);
    }
    sink_print(text_buffer_sink(&buffer), " %s %s", schedule->script ? "script" : "prompt", schedule->action);
    claw_state(claw)->schedule.looked_at = 0;
    claw_status_t status = claw_table_set(claw, SCHEDULES_PATH, key_of(key, schedule->id), row);
    claw_firing_t *firing = find_firing(claw, schedule->id);
    return status == CLAW_OK && firing != NULL ? change_firing(claw, firing, (claw_firing_t){0}) : status;
}

// The entry of a deleted schedule stays until its room is needed. Where there is none, the row takes the time.
claw_status_t schedule_store_firing(claw_t *claw, const schedule_t *schedule) {
    claw_firing_t *firings = claw_state(claw)->schedule.firings;
    claw_firing_t *firing = find_firing(claw, schedule->id);
    for (size_t i = 0; firing == NULL && i < CLAW_SCHEDULES; i++) {
        firing = schedule_store_has(claw, firings[i].id) ? NULL : &firings[i];
    }
    return firing != NULL && claw_state(claw)->schedule.firings_known && schedule->since <= UINT32_MAX
               ? change_firing(claw, firing, (claw_firing_t){schedule->id, (uint32_t)schedule->since})
               : schedule_store_save(claw, schedule);
}

claw_status_t schedule_store_remove(claw_t *claw, int32_t id) {
    char key[CLAW_KEY_BYTES];
    claw_state(claw)->schedule.looked_at = 0;
    return claw_table_set(claw, SCHEDULES_PATH, key_of(key, id), NULL);
}
