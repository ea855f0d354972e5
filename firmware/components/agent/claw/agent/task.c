// The agent's task: starting, background work, and one job after another.
#include <string.h>

#include "agent.h"
#include "claw.h"
#include "claw/face.h"
#include "claw/guard.h"
#include "claw/inbox.h"
#include "claw/model.h"
#include "claw/table.h"

// After this many starts in a row that did not last, nothing runs by itself.
#define FAILED_STARTS 4
#define LASTING_S 30
#define LONGEST_IDLE_MS 60000

void claw_init(claw_t *claw, const claw_port_t *port, const claw_part_t *const *more_parts) {
    claw_port_t copy = *port; // which may be the agent's own
    memset(claw, 0, sizeof *claw);
    claw->port = copy;
    claw->more_parts = more_parts;
}

// A device that has never been configured writes nothing.
static void count_start(claw_t *claw) {
    claw_entry_t entry;
    int64_t failed = claw_table_number(claw, CLAW_STATE, "starts", 0);
    claw->agent.safe_mode = failed >= FAILED_STARTS;
    claw->agent.lasted = claw_stat(claw, CLAW_HOME, &entry) != CLAW_OK;
    if (!claw->agent.lasted) {
        claw_table_set_number(claw, CLAW_STATE, "starts", failed + 1);
    }
}

static void note_lasted(claw_t *claw) {
    if (!claw->agent.lasted) {
        claw->agent.lasted = true;
        claw_table_set(claw, CLAW_STATE, "starts", NULL);
    }
}

static void start(claw_t *claw) {
    claw->agent.started = true;
    claw_empty_folder(claw, CLAW_TMP);
    claw_remove_drafts(claw, CLAW_HOME);
    claw_remove_drafts(claw, CLAW_USER_HOME);
    claw_remove_drafts(claw, CLAW_USER_CARD);
    claw->port.make_folder(claw->port.context, CLAW_USER_HOME);
    count_start(claw);
    claw_configure(claw);
    if (claw->agent.safe_mode) {
        claw_buffer_t notice = claw_buffer(claw->agent.failure, sizeof claw->agent.failure);
        claw_say(claw, claw_buffer_sink(&notice), &claw_agent_texts[SAY_SAFE_MODE]);
        claw_face_begin(claw, false);
        claw_face_show(claw, CLAW_ERRED, notice.bytes);
    }
}

static void write_to_channel(void *context, const void *bytes, size_t size) {
    claw_t *claw = context;
    const claw_job_t *job = &claw->agent.job;
    if (job->channel->text != NULL) {
        job->channel->text(claw, job, (span_t){bytes, size});
    }
}

// Returns NULL, or what went wrong.
static const char *perform_job(claw_t *claw, const claw_job_t *job, sink_t out) {
    claw_buffer_t failure = claw_buffer(claw->agent.failure, sizeof claw->agent.failure);
    sink_t why = claw_buffer_sink(&failure);
    bool turn = job->kind == CLAW_PROMPT;
    if (turn) {
        claw_face_begin(claw, job->channel->cable);
    }
    bool done = !claw_stopped(claw) && (turn ? claw_turn(claw, out, why) : claw_command_run(claw, job->text, out, why));
    bool stopped = !done && claw_stopped(claw);
    if (stopped || (!done && failure.size == 0)) {
        failure = claw_buffer(failure.bytes, failure.capacity);
        claw_say(claw, why, &claw_agent_texts[SAY_STOPPED]);
    }
    if (turn && done) {
        claw_face_show(claw, CLAW_ANSWERED, claw->agent.recap[0] != '\0' ? claw->agent.recap : "Done");
    } else if (turn) {
        claw_face_show(claw, stopped ? CLAW_CANCELLED : CLAW_ERRED, failure.bytes);
    }
    return done ? NULL : failure.bytes;
}

const char *claw_converse(claw_t *claw, span_t text, sink_t out) {
    claw_job_t *job = &claw->agent.job;
    claw_job_t outer = *job;
    job->kind = CLAW_PROMPT;
    job->text = text;
    claw->agent.lent_pins = 0;
    const char *failure = perform_job(claw, job, out);
    *job = outer;
    return failure;
}

static void run_job(claw_t *claw, const claw_job_t *job) {
    if (job->channel->begin != NULL) {
        job->channel->begin(claw, job);
    }
    const char *failure = perform_job(claw, job, (sink_t){write_to_channel, claw});
    claw_inbox_wind_up(claw);
    if (job->channel->end != NULL) {
        job->channel->end(claw, job, failure);
    }
    claw->agent.job = (claw_job_t){0};
    claw->agent.lent_pins = 0;
    claw_inbox_finish(claw);
    if (claw->agent.restarting) {
        note_lasted(claw);
        claw_wait(claw, LIMIT_FRAME_QUIET_MS, claw_closing); // for the last output to leave
        claw->port.restart(claw->port.context);
    }
}

static uint32_t poll_parts(claw_t *claw) {
    uint32_t next = LONGEST_IDLE_MS;
    CLAW_EACH_PART(claw, part) {
        uint32_t due = part->poll != NULL ? part->poll(claw) : next;
        next = due < next ? due : next;
    }
    return next;
}

// Returns the milliseconds until this start has lasted.
static uint32_t poll_start(claw_t *claw) {
    claw_health_t health = {0};
    if (claw->agent.lasted) {
        return UINT32_MAX;
    }
    claw->port.health(claw->port.context, &health);
    if (health.uptime_s < LASTING_S) {
        return (LASTING_S - health.uptime_s) * 1000;
    }
    note_lasted(claw);
    return UINT32_MAX;
}

uint32_t claw_step(claw_t *claw) {
    if (!claw->agent.started) {
        start(claw);
    }
    uint32_t lasting = poll_start(claw);
    uint32_t next = claw->agent.safe_mode ? LONGEST_IDLE_MS : poll_parts(claw);
    if (claw_inbox_take(claw, &claw->agent.job)) {
        run_job(claw, &claw->agent.job);
        return 0;
    }
    return lasting < next ? lasting : next;
}

static bool idle_in_part(claw_t *claw, uint32_t ms) {
    CLAW_EACH_PART(claw, part) {
        if (part->idle != NULL && part->idle(claw, ms)) {
            return true;
        }
    }
    return false;
}

void claw_run(claw_t *claw) {
    while (!claw_closing(claw)) {
        uint32_t ms = claw_step(claw);
        // Any wake ends the wait, since it may mean that the time has become known.
        if (ms > 0 && (claw->agent.safe_mode || !idle_in_part(claw, ms)) && !claw_has_job(claw)) {
            claw->port.wait(claw->port.context, ms);
        }
    }
    note_lasted(claw);
}

void claw_shut_down(claw_t *claw) {
    claw_lock(claw);
    claw->shared.inbox.closing = true;
    claw_unlock(claw);
    claw->port.wake(claw->port.context);
}
