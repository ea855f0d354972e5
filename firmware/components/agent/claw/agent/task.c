// The agent's task: starting, background work, and one job after another.
#include <string.h>

#include "claw.h"
#include "claw/console.h"
#include "claw/model.h"
#include "internal.h"
#include "runtime/guard.h"
#include "runtime/queue.h"
#include "runtime/table.h"
#include "runtime/tile.h"

// After this many starts in a row that ended within GOOD_START_S, safe mode turns off schedules and Telegram.
#define FAILED_STARTS 4
#define GOOD_START_S 30
#define LONGEST_IDLE_MS 60000

// A device that has never been configured writes nothing.
static void count_start(claw_t *claw) {
    claw_entry_t entry;
    int64_t failed = claw_table_number(claw, CLAW_STATE, "starts", 0);
    claw_state(claw)->agent.safe_mode = failed >= FAILED_STARTS;
    claw_state(claw)->agent.start_good = claw_stat(claw, CLAW_HOME, &entry) != CLAW_OK;
    if (!claw_state(claw)->agent.start_good) {
        claw_table_set_number(claw, CLAW_STATE, "starts", failed + 1);
    }
}

static void mark_start_good(claw_t *claw) {
    if (!claw_state(claw)->agent.start_good) {
        claw_state(claw)->agent.start_good = true;
        claw_table_set(claw, CLAW_STATE, "starts", NULL);
    }
}

static void start(claw_t *claw) {
    claw_state(claw)->agent.started = true;
    claw_index_load(claw);
    claw_undo_addition(claw);
    claw_empty_folder(claw, CLAW_TMP);
    claw_remove_drafts(claw, CLAW_HOME);
    claw_remove_drafts(claw, CLAW_USER_HOME);
    claw_remove_drafts(claw, CLAW_USER_CARD);
    claw->port.make_folder(claw->port.context, CLAW_USER_HOME);
    count_start(claw);
    claw_configure(claw);
    if (claw_state(claw)->agent.safe_mode) {
        text_buffer_t notice = text_buffer(claw_state(claw)->agent.failure, sizeof claw_state(claw)->agent.failure);
        claw_say(claw, text_buffer_sink(&notice), &claw_agent_texts[SAY_SAFE_MODE]);
        claw_tile_begin(claw, false);
        claw_tile_show(claw, CLAW_TURN_FAILED, notice.bytes);
    }
}

// Closing marks, as in "**Shall I?**", do not count.
static void note_ending(claw_agent_t *agent, span_t piece) {
    for (size_t at = 0; at < piece.size;) {
        uint32_t code = 0;
        at += utf8_decode((span_t){piece.bytes + at, piece.size - at}, &code);
        if (code > ' ' && (code >= 0x80 || strchr("*_`)\"'", (int)code) == NULL)) {
            agent->ends_in_question = code == '?' || code == 0xFF1F;
        }
    }
}

static void write_to_channel(void *context, const void *bytes, size_t size) {
    claw_t *claw = context;
    const claw_job_t *job = &claw->job;
    note_ending(&claw_state(claw)->agent, (span_t){bytes, size});
    if (job->channel->text != NULL) {
        job->channel->text(claw, job, (span_t){bytes, size});
    }
}

// Returns NULL, or what went wrong.
static const char *perform_job(claw_t *claw, const claw_job_t *job, sink_t out) {
    text_buffer_t failure = text_buffer(claw_state(claw)->agent.failure, sizeof claw_state(claw)->agent.failure);
    sink_t why = text_buffer_sink(&failure);
    bool turn = job->kind == CLAW_PROMPT;
    claw_state(claw)->agent.ends_in_question = false;
    if (turn) {
        claw_tile_begin(claw, job->channel->cable);
    }
    bool done = !claw_stopped(claw) && (turn ? claw_turn(claw, out, why) : claw_command_run(claw, job->text, out, why));
    bool stopped = !done && claw_stopped(claw);
    if (stopped || (!done && failure.size == 0)) {
        failure = text_buffer(failure.bytes, failure.capacity);
        claw_say(claw, why, &claw_agent_texts[SAY_STOPPED]);
    }
    if (turn && done) {
        // Someone at a terminal sees a question there, and needs no call to the dial.
        bool asks = claw_state(claw)->agent.ends_in_question && !job->channel->cable;
        claw_tile_show(claw, asks ? CLAW_ASKED_BACK : CLAW_ANSWERED,
                       claw_state(claw)->agent.recap[0] != '\0' ? claw_state(claw)->agent.recap : "Done");
    } else if (turn) {
        claw_tile_show(claw, stopped ? CLAW_CANCELLED : CLAW_TURN_FAILED, failure.bytes);
    }
    return done ? NULL : failure.bytes;
}

static const char *converse(claw_t *claw, span_t text, sink_t out) {
    claw_job_t *job = &claw->job;
    claw_job_t outer = *job;
    job->kind = CLAW_PROMPT;
    job->text = text;
    claw->approved_pins = 0;
    const char *failure = perform_job(claw, job, out);
    *job = outer;
    claw->has_model_text = true;
    return failure;
}

claw_t *claw_init(claw_state_t *state, const claw_port_t *port, const claw_module_t *const *more_modules) {
    memset(state, 0, sizeof *state);
    claw_t *claw = &state->runtime;
    claw->port = *port;
    claw->modules = claw_default_modules;
    claw->more_modules = more_modules;
    claw->card = state->scratch.card;
    claw->converse = converse;
    return claw;
}

static void run_job(claw_t *claw, const claw_job_t *job) {
    if (job->channel->begin != NULL) {
        job->channel->begin(claw, job);
    }
    claw_release(claw);
    claw_state(claw)->agent.answering = job->kind == CLAW_PROMPT;
    const char *failure = perform_job(claw, job, (sink_t){write_to_channel, claw});
    claw_release(claw);
    claw_queue_mark_ending(claw);
    claw_console_send_decisions(claw);
    if (job->channel->end != NULL) {
        job->channel->end(claw, job, failure);
    }
    claw->job = (claw_job_t){0};
    claw->approved_pins = 0;
    claw->has_model_text = false;
    claw_queue_finish(claw);
    if (claw_state(claw)->agent.restarting) {
        mark_start_good(claw);
        claw_wait(claw, LIMIT_FRAME_QUIET_MS, claw_closing); // for the last output to leave
        claw->port.restart(claw->port.context);
    }
}

static uint32_t poll_modules(claw_t *claw) {
    uint32_t next = LONGEST_IDLE_MS;
    CLAW_EACH_MODULE(claw, module) {
        uint32_t due = module->poll != NULL ? module->poll(claw) : next;
        next = due < next ? due : next;
    }
    return next;
}

// Returns the milliseconds until this start counts as good.
static uint32_t poll_start(claw_t *claw) {
    claw_health_t health = {0};
    if (claw_state(claw)->agent.start_good) {
        return UINT32_MAX;
    }
    claw->port.health(claw->port.context, &health);
    if (health.uptime_s < GOOD_START_S) {
        return (GOOD_START_S - health.uptime_s) * 1000;
    }
    mark_start_good(claw);
    return UINT32_MAX;
}

uint32_t claw_step(claw_t *claw) {
    // The settings that a job has just read will do for the background work that follows it.
    if (!claw_state(claw)->agent.after_job || claw_has_job(claw)) {
        claw_cache_clear(claw);
    }
    if (!claw_state(claw)->agent.started) {
        start(claw);
    }
    claw_console_send_decisions(claw);
    uint32_t lasting = poll_start(claw);
    uint32_t next = claw_state(claw)->agent.safe_mode ? LONGEST_IDLE_MS : poll_modules(claw);
    claw_state(claw)->agent.after_job = claw_queue_take(claw, &claw->job);
    if (claw_state(claw)->agent.after_job) {
        run_job(claw, &claw->job);
        return 0;
    }
    claw_release(claw);
    return lasting < next ? lasting : next;
}

static bool idle_in_module(claw_t *claw, uint32_t ms) {
    CLAW_EACH_MODULE(claw, module) {
        if (module->idle != NULL && module->idle(claw, ms)) {
            return true;
        }
    }
    return false;
}

void claw_run(claw_t *claw) {
    while (!claw_closing(claw)) {
        uint32_t ms = claw_step(claw);
        // Any wake ends the wait, since it may mean that the time has become known.
        if (ms > 0 && (claw_state(claw)->agent.safe_mode || !idle_in_module(claw, ms)) && !claw_has_job(claw)) {
            claw->port.wait(claw->port.context, ms);
        }
    }
    mark_start_good(claw);
}

void claw_shut_down(claw_t *claw) {
    claw_lock(claw);
    claw->shared.queue.closing = true;
    claw_unlock(claw);
    claw->port.wake(claw->port.context);
}
