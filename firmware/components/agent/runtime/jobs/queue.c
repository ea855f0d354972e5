// The one queue into the agent's task. The running job is first, so its text never moves.
#include "runtime/queue.h"

#include <string.h>

#include "runtime/state.h"

void claw_lock(claw_t *claw) {
    claw->port.lock(claw->port.context);
}

void claw_unlock(claw_t *claw) {
    claw->port.unlock(claw->port.context);
}

static void unlock_and_wake(claw_t *claw) {
    claw_unlock(claw);
    claw->port.wake(claw->port.context);
}

static size_t text_offset(const claw_queue_t *queue, size_t index) {
    size_t offset = 0;
    for (size_t i = 0; i < index; i++) {
        offset += queue->jobs[i].job.text.size + 1;
    }
    return offset;
}

// Returns queue->count if there is no such job.
static size_t find_job(const claw_queue_t *queue, const claw_channel_t *channel, int64_t address) {
    size_t i = 0;
    while (i < queue->count && (queue->jobs[i].job.channel != channel || queue->jobs[i].job.address != address)) {
        i++;
    }
    return i;
}

// The freed bytes are cleared, since they may have been a key and the next text needs its terminator.
static void remove_job(claw_queue_t *queue, size_t index) {
    size_t start = text_offset(queue, index);
    size_t size = queue->jobs[index].job.text.size + 1;
    memmove(queue->texts + start, queue->texts + start + size, sizeof queue->texts - start - size);
    memset(queue->texts + sizeof queue->texts - size, 0, size);
    queue->count--;
    memmove(&queue->jobs[index], &queue->jobs[index + 1], (queue->count - index) * sizeof queue->jobs[0]);
}

static claw_status_t add_job(claw_queue_t *queue, const claw_job_t *job) {
    if (job->text.size > CLAW_JOB_BYTES) {
        return CLAW_TOO_BIG;
    }
    if (queue->count == CLAW_JOBS || text_offset(queue, queue->count) + job->text.size >= sizeof queue->texts) {
        return CLAW_FULL;
    }
    claw_queued_t *queued = &queue->jobs[queue->count++];
    *queued = (claw_queued_t){.job = *job, .missing = (uint16_t)job->text.size, .number = ++queue->posted};
    queued->job.text.bytes = NULL;
    return CLAW_OK;
}

static void add_part(claw_queue_t *queue, size_t index, span_t part) {
    claw_queued_t *queued = &queue->jobs[index];
    if (part.size > 0) {
        memcpy(queue->texts + text_offset(queue, index + 1) - 1 - queued->missing, part.bytes, part.size);
        queued->missing = (uint16_t)(queued->missing - part.size);
    }
}

claw_status_t claw_post(claw_t *claw, const claw_job_t *job) {
    claw_queue_t *queue = &claw->shared.queue;
    claw_lock(claw);
    claw_status_t status = add_job(queue, job);
    if (status == CLAW_OK) {
        add_part(queue, queue->count - 1u, job->text);
    }
    unlock_and_wake(claw);
    return status;
}

claw_status_t claw_queue_reserve(claw_t *claw, const claw_job_t *job) {
    claw_lock(claw);
    claw_status_t status = add_job(&claw->shared.queue, job);
    claw_unlock(claw);
    return status;
}

// Returns queue->count if every text is whole.
static size_t find_partial(const claw_queue_t *queue) {
    size_t i = 0;
    while (i < queue->count && queue->jobs[i].missing == 0) {
        i++;
    }
    return i;
}

claw_status_t claw_queue_fill(claw_t *claw, const claw_job_t *job, size_t offset) {
    claw_queue_t *queue = &claw->shared.queue;
    claw_status_t status = CLAW_INVALID;
    claw_lock(claw);
    size_t index = find_partial(queue);
    if (index < queue->count) {
        const claw_queued_t *queued = &queue->jobs[index];
        if (queued->job.channel == job->channel && queued->job.address == job->address &&
            offset == queued->job.text.size - queued->missing && job->text.size <= queued->missing) {
            add_part(queue, index, job->text);
            status = CLAW_OK;
        } else {
            remove_job(queue, index);
        }
    }
    unlock_and_wake(claw);
    return status;
}

void claw_queue_drop_partial(claw_t *claw) {
    claw_queue_t *queue = &claw->shared.queue;
    claw_lock(claw);
    size_t index = find_partial(queue);
    if (index == queue->count) {
        claw_unlock(claw);
        return;
    }
    remove_job(queue, index);
    unlock_and_wake(claw);
}

bool claw_queue_cancel(claw_t *claw, const claw_channel_t *channel, int64_t address) {
    claw_queue_t *queue = &claw->shared.queue;
    claw_lock(claw);
    size_t index = find_job(queue, channel, address);
    bool runs = index == 0 && queue->running;
    bool waits = index < queue->count && !runs;
    queue->stopped = queue->stopped || runs;
    if (waits) {
        remove_job(queue, index);
    }
    unlock_and_wake(claw);
    return waits;
}

bool claw_queue_peek(claw_t *claw, size_t index, claw_queued_t *queued) {
    claw_lock(claw);
    bool there = index < claw->shared.queue.count;
    *queued = claw->shared.queue.jobs[there ? index : 0];
    claw_unlock(claw);
    return there;
}

bool claw_queue_stop_waiting(claw_t *claw, int64_t number) {
    claw_queue_t *queue = &claw->shared.queue;
    bool found = false;
    claw_lock(claw);
    for (size_t i = queue->running; i < queue->count && !found; i++) {
        found = queue->jobs[i].number == number;
        queue->jobs[i].stopped = queue->jobs[i].stopped || found;
    }
    claw_unlock(claw);
    return found;
}

static bool first_is_whole(const claw_queue_t *queue) {
    return queue->count > 0 && queue->jobs[0].missing == 0;
}

bool claw_queue_take(claw_t *claw, claw_job_t *job) {
    claw_queue_t *queue = &claw->shared.queue;
    claw_lock(claw);
    bool taken = first_is_whole(queue) && !queue->closing;
    if (taken) {
        queue->running = true;
        queue->stopped = queue->jobs[0].stopped;
        *job = queue->jobs[0].job;
        job->text.bytes = queue->texts;
    }
    claw_unlock(claw);
    return taken;
}

void claw_queue_finish(claw_t *claw) {
    claw_queue_t *queue = &claw->shared.queue;
    claw_lock(claw);
    remove_job(queue, 0);
    queue->running = false;
    queue->program = NULL;
    queue->ending = false;
    queue->stopped = false;
    claw_unlock(claw);
}

void claw_queue_mark_ending(claw_t *claw) {
    claw_lock(claw);
    claw->shared.queue.ending = true;
    claw_unlock(claw);
}

bool claw_queue_is_busy(claw_t *claw) {
    claw_lock(claw);
    bool busy = claw->shared.queue.count > claw->shared.queue.ending;
    claw_unlock(claw);
    return busy;
}

void claw_queue_name_program(claw_t *claw, const char *name) {
    claw_lock(claw);
    claw->shared.queue.program = name;
    claw_unlock(claw);
}

void claw_queue_explain_wait(claw_t *claw, sink_t out) {
    const claw_queue_t *queue = &claw->shared.queue;
    claw_lock(claw);
    if (queue->running && !queue->ending && queue->count > 1) {
        const claw_job_t *job = &queue->jobs[0].job;
        const char *what = job->kind == CLAW_PROMPT ? "a turn" : queue->program != NULL ? queue->program : "a command";
        sink_print(out, "Waiting for %s (%s) to end, since claw does one thing at a time.", what, job->channel->name);
    }
    claw_unlock(claw);
}

bool claw_stop(claw_t *claw) {
    claw_queue_t *queue = &claw->shared.queue;
    claw_lock(claw);
    bool running = queue->running;
    queue->stopped = running;
    unlock_and_wake(claw);
    return running;
}

bool claw_stopped(claw_t *claw) {
    claw_lock(claw);
    bool stopped = claw->shared.queue.stopped || claw->shared.queue.closing;
    claw_unlock(claw);
    return stopped;
}

bool claw_closing(claw_t *claw) {
    claw_lock(claw);
    bool closing = claw->shared.queue.closing;
    claw_unlock(claw);
    return closing;
}

bool claw_has_job(claw_t *claw) {
    claw_lock(claw);
    bool has = first_is_whole(&claw->shared.queue) || claw->shared.queue.closing;
    claw_unlock(claw);
    return has;
}

bool claw_wait(claw_t *claw, uint32_t ms, bool (*test)(claw_t *claw)) {
    const claw_port_t *port = &claw->port;
    uint32_t began = port->millis(port->context);
    while (!test(claw)) {
        uint32_t waited = port->millis(port->context) - began;
        if (waited >= ms) {
            return false;
        }
        port->wait(port->context, ms - waited);
    }
    return true;
}
