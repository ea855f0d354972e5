// Firing schedules. A firing is stored just before its job runs, so a restart neither repeats it nor, while it only
// waits in the queue, loses it.
#include <string.h>

#include "claw/telegram.h"
#include "internal.h"
#include "runtime/text.h"
#include "runtime/tile.h"

// The clock can be set at any moment, so it is read at least this often.
#define CHECK_SECONDS 30

// How long to leave storage alone after it refused a firing.
#define STUCK_SECONDS 3600

static const claw_text_t schedule_texts[] = {
    {"schedule.prompt", "[Schedule %d has come due. Do this now, and do not schedule it again.] %s"},
    {"schedule.undone", "Reminder:"},
    {0},
};

static claw_status_t store_firing(claw_t *claw, schedule_t *schedule, int64_t now) {
    if (schedule->kind == SCHEDULE_ONCE) {
        return schedule_store_remove(claw, schedule->id);
    }
    // A period keeps its phase, however late this firing is.
    int64_t late =
        schedule->kind == SCHEDULE_PERIODIC ? (now - schedule->since) % ((int64_t)schedule->minutes * 60) : 0;
    schedule->since = now - late;
    return schedule_store_firing(claw, schedule);
}

static void firing_begins(claw_t *claw, const claw_job_t *job) {
    claw_schedule_state_t *state = &claw_state(claw)->schedule;
    int64_t now = claw_clock_now(claw, (sink_t){0});
    schedule_t schedule;
    state->chat = 0;
    state->spent = false;
    if (now == 0 || !schedule_store_find(claw, job->address, &schedule)) {
        claw_stop(claw); // it was deleted while it waited
        return;
    }
    state->stuck = store_firing(claw, &schedule, now) != CLAW_OK;
    if (state->stuck) {
        state->looked_at = now;
        state->next_due = now + STUCK_SECONDS;
        claw_stop(claw); // it would run again and again
        return;
    }
    state->spent = schedule.kind == SCHEDULE_ONCE && !schedule.script;
    state->chat = claw_telegram_recipient(claw, schedule.chat);
    state->topic = schedule.topic;
}

// The rest of the channel passes everything on to Telegram, if there is a chat to tell.

static claw_job_t in_chat(const claw_t *claw, const claw_job_t *job) {
    claw_job_t passed = *job;
    passed.address = claw_state(claw)->schedule.chat;
    passed.topic = claw_state(claw)->schedule.topic;
    return passed;
}

static void firing_says(claw_t *claw, const claw_job_t *job, span_t piece) {
    claw_job_t passed = in_chat(claw, job);
    if (passed.address != 0) {
        claw_telegram_channel.text(claw, &passed, piece);
    }
}

static void firing_uses_tool(claw_t *claw, const claw_job_t *job, const char *name) {
    claw_job_t passed = in_chat(claw, job);
    if (passed.address != 0) {
        claw_telegram_channel.tool(claw, &passed, name);
    }
}

static void firing_asks(claw_t *claw, const claw_job_t *job, const claw_question_t *question) {
    claw_job_t passed = in_chat(claw, job);
    if (passed.address != 0) {
        claw_telegram_channel.ask(claw, &passed, question);
    }
}

static void firing_listens(claw_t *claw, const claw_job_t *job, uint32_t ms) {
    claw_job_t passed = in_chat(claw, job);
    if (passed.address != 0) {
        claw_telegram_channel.listen(claw, &passed, ms);
    } else {
        claw_wait(claw, ms, claw_settled);
    }
}

static void firing_settles(claw_t *claw, const claw_job_t *job, int choice) {
    claw_job_t passed = in_chat(claw, job);
    if (passed.address != 0) {
        claw_telegram_channel.settle(claw, &passed, choice);
    }
}

static void end_in_chat(claw_t *claw, const claw_job_t *job, const char *failure) {
    claw_job_t passed = in_chat(claw, job);
    if (passed.address != 0) {
        claw_telegram_channel.end(claw, &passed, failure);
    }
}

// The schedule will not fire again, so the person gets its own words. They come first, since the tile cuts a long text.
__attribute__((noinline)) static void remind_without_model(claw_t *claw, const claw_job_t *job, const char *failure) {
    const claw_schedule_state_t *state = &claw_state(claw)->schedule;
    char text[CLAW_ACTION_BYTES + CLAW_FAILURE_BYTES];
    text_buffer_t buffer = text_buffer(text, sizeof text);
    claw_say(claw, text_buffer_sink(&buffer), &schedule_texts[1]);
    sink_print(text_buffer_sink(&buffer), " %.*s\n\n(%s)", (int)state->action_size, job->text.bytes + state->action_at,
               failure);
    claw_tile_set_visible(claw, true); // There is no tile if the failure is that no model is set up.
    claw_tile_show(claw, CLAW_TURN_FAILED, text);
    end_in_chat(claw, job, text);
}

// A command has no turn on the tile, so its failure would go unseen. Only the first in a row is shown.
__attribute__((noinline)) static void show_command_outcome(claw_t *claw, const claw_job_t *job, const char *failure) {
    claw_schedule_state_t *state = &claw_state(claw)->schedule;
    uint32_t bit = 1u << (job->address % 32);
    bool failed = failure != NULL && !claw_stopped(claw);
    if (failed && (state->failing & bit) == 0) {
        char text[LIMIT_RECAP_BYTES + 1];
        text_format(text, sizeof text, "Schedule %d failed. %s", (int)job->address, failure);
        claw_tile_set_visible(claw, true);
        claw_tile_begin(claw, false);
        claw_tile_show(claw, CLAW_TURN_FAILED, text);
    }
    state->failing = failed ? state->failing | bit : state->failing & ~bit;
}

static void firing_ends(claw_t *claw, const claw_job_t *job, const char *failure) {
    if (job->kind == CLAW_SCRIPT) {
        show_command_outcome(claw, job, failure);
    }
    claw_state(claw)->schedule.queued = false;
    if (failure != NULL && claw_state(claw)->schedule.spent) {
        remind_without_model(claw, job, failure);
    } else {
        end_in_chat(claw, job, failure);
    }
}

const claw_channel_t schedule_channel = {
    .name = "schedule",
    .begin = firing_begins,
    .text = firing_says,
    .tool = firing_uses_tool,
    .ask = firing_asks,
    .listen = firing_listens,
    .settle = firing_settles,
    .end = firing_ends,
};

static bool queue_firing(claw_t *claw, int32_t id) {
    schedule_t schedule;
    if (!schedule_store_find(claw, id, &schedule)) {
        return false;
    }
    char text[CLAW_ACTION_BYTES + 160];
    text_buffer_t prompt = text_buffer(text, sizeof text);
    claw_say(claw, text_buffer_sink(&prompt), &schedule_texts[0], (int)id, schedule.action);
    const char *action = strstr(text, schedule.action); // A long replacement of the prompt may have cut it.
    claw_state(claw)->schedule.action_at = (uint16_t)(action != NULL ? action - text : 0);
    claw_state(claw)->schedule.action_size = (uint16_t)strlen(action != NULL ? schedule.action : text);
    claw_job_t job = {.channel = &schedule_channel,
                      .address = id,
                      .kind = schedule.script ? CLAW_SCRIPT : CLAW_PROMPT,
                      .text = span_of(schedule.script ? schedule.action : text)};
    return claw_post(claw, &job) == CLAW_OK;
}

static bool is_online(claw_t *claw) {
    claw_health_t health = {0};
    claw->port.health(claw->port.context, &health);
    return health.online;
}

typedef struct {
    claw_t *claw;
    int64_t now, due;
    int32_t first; // the schedule that is due then
    int32_t ahead; // one whose last firing lies in the future, or zero
} due_search_t;

static void consider_schedule(void *context, const schedule_t *schedule) {
    due_search_t *search = context;
    int64_t due = schedule_due(search->claw, schedule);
    if (schedule->kind != SCHEDULE_ONCE && schedule->since > search->now + DAY_SECONDS) {
        search->ahead = schedule->id;
    }
    // A board knows the time before it has joined a network, and a prompt that fired then would be lost.
    if (due <= search->now && !schedule->script && !is_online(search->claw)) {
        due = search->now + CHECK_SECONDS;
    }
    if (due < search->due || (due == search->due && schedule->id < search->first)) {
        search->due = due;
        search->first = schedule->id;
    }
}

// A clock that was once far ahead must not silence a schedule until it gets there again.
__attribute__((noinline)) static bool restart_schedule(claw_t *claw, int32_t id, int64_t now) {
    schedule_t schedule;
    bool found = schedule_store_find(claw, id, &schedule);
    schedule.since = now;
    return found && schedule_store_save(claw, &schedule) == CLAW_OK;
}

// Sets next_due, and returns whose it is.
static int32_t find_first_due(claw_t *claw, int64_t now) {
    claw_schedule_state_t *state = &claw_state(claw)->schedule;
    due_search_t search;
    claw_status_t status = CLAW_OK;
    do {
        search = (due_search_t){.claw = claw, .now = now, .due = INT64_MAX};
        status = schedule_store_scan(claw, consider_schedule, &search, (sink_t){0});
    } while (restart_schedule(claw, search.ahead, now));
    if (status != CLAW_OK && !state->damaged) {
        claw_tile_notice(claw, "A schedule is damaged. See cron list");
    }
    state->damaged = status != CLAW_OK;
    state->looked_at = now;
    // A file that cannot be read may be mended at any time.
    state->next_due = status == CLAW_FAILED ? now + CHECK_SECONDS : search.due;
    return search.first;
}

static uint32_t poll_schedules(claw_t *claw) {
    claw_schedule_state_t *state = &claw_state(claw)->schedule;
    int64_t now = claw_clock_now(claw, (sink_t){0});
    state->looked_at = claw_clock_keep_zone(claw) ? 0 : state->looked_at;
    if (now == 0 || state->queued) {
        return CHECK_SECONDS * 1000;
    }
    if (state->looked_at == 0 || now < state->looked_at || now >= state->next_due) {
        claw_hold(claw, SCHEDULES_PATH); // A firing reads it four times before its job begins.
        int32_t first = find_first_due(claw, now);
        // With the queue full it stays due, and is tried again after the next job.
        state->queued = now >= state->next_due && queue_firing(claw, first);
    }
    int64_t left = state->next_due - now;
    return (uint32_t)(left > 0 && left < CHECK_SECONDS ? left : CHECK_SECONDS) * 1000;
}

static void configure_schedules(claw_t *claw) {
    claw_state(claw)->schedule.looked_at = 0; // the time zone may have changed
}

static void report_schedules(claw_t *claw, sink_t out) {
    sink_print(out, "time: ");
    sink_print(out, claw_print_now(claw, out) ? "\n" : "unknown, so no schedule fires\n");
    if (claw_state(claw)->schedule.damaged) {
        sink_print(out, "schedules: damaged; `cron list` says where\n");
    }
    if (claw_state(claw)->schedule.stuck) {
        sink_print(out, "schedules: held back, since a firing could not be stored\n");
    }
}

const claw_module_t claw_schedule_module = {
    .tools = schedule_tools,
    .settings = claw_clock_settings,
    .texts = schedule_texts,
    .commands = schedule_commands,
    .configure = configure_schedules,
    .report = report_schedules,
    .poll = poll_schedules,
};
