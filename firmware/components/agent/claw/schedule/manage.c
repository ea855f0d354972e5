// Adding, listing and deleting schedules, for the tools and the command alike.
#include "claw/telegram.h"
#include "internal.h"
#include "runtime/guard.h"
#include "runtime/question.h"
#include "runtime/table.h"

#define LAST_ID_KEY "schedule.last"

static int64_t next_time_of_day(claw_t *claw, int64_t after, int32_t minutes, uint8_t days) {
    zone_t zone;
    claw_clock_zone(claw, &zone);
    do {
        after = zone_next(&zone, after, (int)minutes * 60);
    } while ((days >> calendar_date(after + zone.offsets[zone_season(&zone, after)]).weekday & 1) == 0);
    return after;
}

int64_t schedule_due(claw_t *claw, const schedule_t *schedule) {
    if (schedule->kind == SCHEDULE_DAILY) {
        return next_time_of_day(claw, schedule->since, schedule->minutes, schedule->days);
    }
    return schedule->since + (schedule->kind == SCHEDULE_PERIODIC ? (int64_t)schedule->minutes * 60 : 0);
}

// One that has no id yet is on its way to a card, and gets no line break.
static void print_schedule(claw_t *claw, sink_t out, const schedule_t *schedule) {
    int minutes = (int)schedule->minutes;
    if (schedule->id != 0) {
        sink_print(out, "%d: ", (int)schedule->id);
    }
    if (schedule->kind == SCHEDULE_PERIODIC) {
        sink_print(out, "every %d min, next ", minutes);
    } else if (schedule->kind == SCHEDULE_DAILY) {
        schedule_print_days(out, schedule->days);
        sink_print(out, " at %02d:%02d, next ", minutes / 60, minutes % 60);
    } else {
        sink_print(out, "once, ");
    }
    claw_clock_print(claw, out, schedule_due(claw, schedule));
    sink_print(out, ": %s%s%s", schedule->script ? "/" : "", schedule->action, schedule->id != 0 ? "\n" : "");
}

// Returns how many schedules there are, and raises *last to the highest id.
static int count_schedules(claw_t *claw, int64_t *last) {
    int count = 0;
    for (schedule_t each = {0}; schedule_store_next(claw, &each); count++) {
        *last = each.id > *last ? each.id : *last;
    }
    return count;
}

// A schedule that repeats spends money unwatched, and so does one that a schedule makes. A command runs unwatched.
static bool approve_schedule(claw_t *claw, const schedule_t *schedule, sink_t why) {
    if (schedule->kind == SCHEDULE_ONCE && !schedule->script && claw->job.channel != &schedule_channel) {
        return true;
    }
    claw_card_t card;
    claw_card_begin(claw, &card);
    sink_put(claw_card_add(&card, CARD_TITLE), span_of("Add a schedule"));
    if (!schedule->script) {
        sink_put(claw_card_add(&card, CARD_NOTE), span_of("Calls the model each time"));
    }
    print_schedule(claw, claw_card_add(&card, CARD_BODY), schedule);
    return claw_card_approve(&card, why) == CLAW_OK;
}

// A script that a model wrote is shown now, while somebody is there, and not when it first comes due.
static bool review_scripts(claw_t *claw, const char *action, sink_t why) {
    span_t rest = span_of(action);
    span_t before = span_word(&rest);
    for (span_t word; (word = span_word(&rest)).size > 0; before = word) {
        char path[CLAW_PATH_BYTES];
        bool runs = span_is_among(before, "shell, sh, source, ., lua");
        claw_status_t status =
            runs && claw_user_path(word, path, (sink_t){0}) == CLAW_OK ? claw_user_review(claw, path, why) : CLAW_OK;
        if (status != CLAW_OK) {
            return false;
        }
    }
    return true;
}

bool schedule_add(claw_t *claw, schedule_t *schedule, sink_t out, sink_t why) {
    int64_t now = claw_clock_now(claw, why);
    if (now == 0 ||
        (claw_hold(claw, SCHEDULES_PATH) != CLAW_ABSENT && !claw_table_readable(claw, SCHEDULES_PATH, why))) {
        return false;
    }
    if (span_trim(span_of(schedule->action)).size == 0) {
        sink_print(why, "The action is empty. Say what to do when the time comes.");
        return false;
    }
    // An id is never used again, so a late "delete 3" cannot hit a newer schedule.
    int64_t last = claw_table_number(claw, CLAW_STATE, LAST_ID_KEY, 0);
    if (count_schedules(claw, &last) >= CLAW_SCHEDULES) {
        sink_print(why, "There are %d schedules, which is the most. Delete one first.", CLAW_SCHEDULES);
        return false;
    }
    const claw_job_t *job = &claw->job;
    bool at_time_of_day = schedule->kind == SCHEDULE_ONCE && schedule->since == 0;
    schedule->chat = job->channel == &claw_telegram_channel ? job->address : 0;
    schedule->topic = job->topic;
    schedule->since = at_time_of_day ? next_time_of_day(claw, now, schedule->minutes,
                                                        schedule->days != 0 ? schedule->days : SCHEDULE_EVERY_DAY)
                                     : now + schedule->since;
    if (!approve_schedule(claw, schedule, why) || (schedule->script && !review_scripts(claw, schedule->action, why))) {
        return false;
    }
    schedule->id = (int32_t)last + 1;

    claw_status_t status = claw_table_set_number(claw, CLAW_STATE, LAST_ID_KEY, schedule->id);
    status = status == CLAW_OK ? schedule_store_save(claw, schedule) : status;
    if (status != CLAW_OK) {
        sink_print(why, "The schedule was not saved: %s.", claw_status_text(status));
        return false;
    }
    sink_print(out, "Scheduled ");
    print_schedule(claw, out, schedule);
    return true;
}

bool schedule_delete(claw_t *claw, int64_t id, sink_t out, sink_t why) {
    schedule_t schedule;
    claw_hold(claw, SCHEDULES_PATH);
    if (!claw_table_readable(claw, SCHEDULES_PATH, why)) {
        return false;
    }
    if (!schedule_store_has(claw, id)) {
        sink_print(why, "There is no schedule %lld. ", (long long)id);
        schedule_list(claw, why, why);
        return false;
    }
    char line[CLAW_ACTION_BYTES + 96];
    text_buffer_t body = text_buffer(line, sizeof line);
    if (schedule_store_find(claw, id, &schedule)) {
        print_schedule(claw, text_buffer_sink(&body), &schedule);
    } else {
        sink_print(text_buffer_sink(&body), "%d: damaged\n", (int)id);
    }
    if (claw_approve(claw, "Delete schedule", span_trim(span_of(line)), why) != CLAW_OK) {
        return false;
    }
    claw_status_t status = schedule_store_remove(claw, schedule.id);
    if (status != CLAW_OK) {
        sink_print(why, "The schedule was not deleted: %s.", claw_status_text(status));
        return false;
    }
    sink_print(out, "Deleted %s", line);
    return true;
}

bool schedule_list(claw_t *claw, sink_t out, sink_t why) {
    bool any = false;
    for (schedule_t each = {0}; schedule_store_next(claw, &each); any = true) {
        print_schedule(claw, out, &each);
    }
    bool whole = schedule_store_scan(claw, NULL, NULL, why) == CLAW_OK;
    sink_print(out, "%s", whole && !any ? "Nothing is scheduled.\n" : "");
    return whole;
}
