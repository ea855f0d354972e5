// Schedules in storage: a table from an id of six digits to "KIND MINUTES SINCE CHAT prompt|script ACTION".
#include "internal.h"
#include "runtime/file.h"
#include "runtime/table.h"

#define SCHEDULES_PATH CLAW_HOME "/schedules.json"
#define ROW_BYTES (CLAW_ACTION_BYTES + 80)

static const char *const kind_names[] = {
    [SCHEDULE_PERIODIC] = "periodic", [SCHEDULE_DAILY] = "daily", [SCHEDULE_ONCE] = "once"};

static const char *key_of(char key[CLAW_KEY_BYTES], int32_t id) {
    text_format(key, CLAW_KEY_BYTES, "%06d", (int)id);
    return key;
}

static bool parse_row(span_t row, schedule_t *schedule) {
    span_t name = span_word(&row);
    int kind = SCHEDULE_ONCE;
    while (kind >= 0 && !span_is(name, kind_names[kind])) {
        kind--;
    }
    int64_t minutes = 0;
    if (kind < 0 || !span_to_number(span_word(&row), &minutes) || minutes < (kind == SCHEDULE_PERIODIC) ||
        minutes > INT32_MAX / 60 || !span_to_number(span_word(&row), &schedule->since) ||
        schedule->since < DAY_SECONDS || schedule->since > (int64_t)UINT32_MAX * 8 ||
        !span_to_number(span_word(&row), &schedule->chat)) {
        return false;
    }
    schedule->kind = (schedule_kind_t)kind;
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

claw_status_t schedule_store_save(claw_t *claw, const schedule_t *schedule) {
    char key[CLAW_KEY_BYTES];
    char row[ROW_BYTES];
    text_format(row, sizeof row, "%s %d %lld %lld %s %s", kind_names[schedule->kind], (int)schedule->minutes,
                (long long)schedule->since, (long long)schedule->chat, schedule->script ? "script" : "prompt",
                schedule->action);
    claw_state(claw)->schedule.looked_at = 0;
    return claw_table_set(claw, SCHEDULES_PATH, key_of(key, schedule->id), row);
}

claw_status_t schedule_store_remove(claw_t *claw, int32_t id) {
    char key[CLAW_KEY_BYTES];
    claw_state(claw)->schedule.looked_at = 0;
    return claw_table_set(claw, SCHEDULES_PATH, key_of(key, id), NULL);
}
