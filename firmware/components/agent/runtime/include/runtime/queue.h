// The job queue, as the agent's task and the device link use it. Others add jobs with claw_post.
#pragma once

#include "runtime/state.h"

void claw_lock(claw_t *claw);
void claw_unlock(claw_t *claw);

// Keeps a place for a job of job->text.size bytes, which claw_queue_fill brings. Returns as claw_post does.
claw_status_t claw_queue_reserve(claw_t *claw, const claw_job_t *job);

// Adds the part job->text to the reserved job of that channel and address. Returns CLAW_INVALID, and drops the job,
// unless the part follows the last.
claw_status_t claw_queue_fill(claw_t *claw, const claw_job_t *job, size_t offset);

// Drops the jobs whose text is not whole.
void claw_queue_drop_partial(claw_t *claw);

// Stops a job if it runs, and drops it if it waits. Returns true if it was dropped, so that its channel hears no end.
bool claw_queue_cancel(claw_t *claw, const claw_channel_t *channel, int64_t address);

// Copies a job's place in the queue, without its text. Returns false past the last.
bool claw_queue_peek(claw_t *claw, size_t index, claw_queued_t *queued);

// Makes a job that waits end as soon as its turn comes, so that its channel hears of it. Returns false if there is
// none.
bool claw_queue_stop_waiting(claw_t *claw, int64_t number);

// Starts the oldest job, which keeps its place until claw_queue_finish. Returns false if there is none.
bool claw_queue_take(claw_t *claw, claw_job_t *job);
void claw_queue_finish(claw_t *claw);

// Says that the running job has only to tell its channel, whose next job may come before claw_queue_finish.
void claw_queue_mark_ending(claw_t *claw);

// Reports whether a new job would have to wait for another's work.
bool claw_queue_is_busy(claw_t *claw);

// Names the shell's command that the running job is in. The name must stay in place.
void claw_queue_name_program(claw_t *claw, const char *name);

// Says what the job that was just added waits for, if anything. The sink must not block.
void claw_queue_explain_wait(claw_t *claw, sink_t out);
