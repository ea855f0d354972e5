// Schedules in storage: a table from an id of six digits to "KIND MINUTES SINCE CHAT[/TOPIC] prompt|script ACTION".
#include <string.h>

#include "internal.h"
#include "runtime/file.h"
#include "runtime/table.h"

#define ROW_BYTES (CLAW_ACTION_BYTES + 96)

static const char *key_of(char key[CLAW_KEY_BYTES], int32_t id) {
    text_format(key, CLAW_KEY_BYTES, "%06d", (int)id);
    return key;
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
    return id > 0 && id <= INT32_MAX &&
           claw_table_get(claw, SCHEDULES_PATH, key_of(key, schedule->id), row, sizeof row) == CLAW_OK &&
           parse_row(span_of(row), schedule);
}

bool schedule_store_next(claw_t *claw, schedule_t *schedule) {
    char key[CLAW_KEY_BYTES];
    key_of(key, schedule->id);
    while (claw_table_next(claw, SCHEDULES_PATH, key)) {
        int64_t id = 0;
        if (span_to_number(span_of(key), &id) && id > schedule->id && schedule_store_find(claw, id, schedule)) {
            return true;
        }
    }
    return false;
}

typedef struct {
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
        scan->visit(scan->context, &schedule);
    }
}

claw_status_t schedule_store_scan(claw_t *claw, schedule_visit_t visit, void *context, sink_t why) {
    char row[ROW_BYTES];
    schedule_scan_t scan = {visit, context, ""};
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
    return claw_table_set(claw, SCHEDULES_PATH, key_of(key, schedule->id), row);
}

claw_status_t schedule_store_remove(claw_t *claw, int32_t id) {
    char key[CLAW_KEY_BYTES];
    claw_state(claw)->schedule.looked_at = 0;
    return claw_table_set(claw, SCHEDULES_PATH, key_of(key, id), NULL);
}
