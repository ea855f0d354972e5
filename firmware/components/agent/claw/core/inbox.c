// The one queue into the agent's task. The running job is first, so its text never moves.
#include "claw/inbox.h"

#include <string.h>

#include "claw/state.h"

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

static size_t text_offset(const claw_inbox_t *inbox, size_t index) {
    size_t offset = 0;
    for (size_t i = 0; i < index; i++) {
        offset += inbox->jobs[i].job.text.size + 1;
    }
    return offset;
}

// Returns inbox->count if there is no such job.
static size_t find_job(const claw_inbox_t *inbox, const claw_channel_t *channel, int64_t address) {
    size_t i = 0;
    while (i < inbox->count && (inbox->jobs[i].job.channel != channel || inbox->jobs[i].job.address != address)) {
        i++;
    }
    return i;
}

// The freed bytes are cleared, since they may have been a key and the next text needs its terminator.
static void remove_job(claw_inbox_t *inbox, size_t index) {
    size_t start = text_offset(inbox, index);
    size_t size = inbox->jobs[index].job.text.size + 1;
    memmove(inbox->texts + start, inbox->texts + start + size, sizeof inbox->texts - start - size);
    memset(inbox->texts + sizeof inbox->texts - size, 0, size);
    inbox->count--;
    memmove(&inbox->jobs[index], &inbox->jobs[index + 1], (inbox->count - index) * sizeof inbox->jobs[0]);
}

static claw_status_t add_job(claw_inbox_t *inbox, const claw_job_t *job) {
    if (job->text.size > CLAW_JOB_BYTES) {
        return CLAW_TOO_BIG;
    }
    if (inbox->count == CLAW_JOBS || text_offset(inbox, inbox->count) + job->text.size >= sizeof inbox->texts) {
        return CLAW_FULL;
    }
    claw_queued_t *queued = &inbox->jobs[inbox->count++];
    *queued = (claw_queued_t){.job = *job, .missing = (uint16_t)job->text.size, .number = ++inbox->posted};
    queued->job.text.bytes = NULL;
    return CLAW_OK;
}

static void add_part(claw_inbox_t *inbox, size_t index, span_t part) {
    claw_queued_t *queued = &inbox->jobs[index];
    if (part.size > 0) {
        memcpy(inbox->texts + text_offset(inbox, index + 1) - 1 - queued->missing, part.bytes, part.size);
        queued->missing = (uint16_t)(queued->missing - part.size);
    }
}

claw_status_t claw_post(claw_t *claw, const claw_job_t *job) {
    claw_inbox_t *inbox = &claw->shared.inbox;
    claw_lock(claw);
    claw_status_t status = add_job(inbox, job);
    if (status == CLAW_OK) {
        add_part(inbox, inbox->count - 1u, job->text);
    }
    unlock_and_wake(claw);
    return status;
}

claw_status_t claw_inbox_reserve(claw_t *claw, const claw_job_t *job) {
    claw_lock(claw);
    claw_status_t status = add_job(&claw->shared.inbox, job);
    claw_unlock(claw);
    return status;
}

// Returns inbox->count if every text is whole.
static size_t find_partial(const claw_inbox_t *inbox) {
    size_t i = 0;
    while (i < inbox->count && inbox->jobs[i].missing == 0) {
        i++;
    }
    return i;
}

claw_status_t claw_inbox_fill(claw_t *claw, const claw_job_t *job, size_t offset) {
    claw_inbox_t *inbox = &claw->shared.inbox;
    claw_status_t status = CLAW_INVALID;
    claw_lock(claw);
    size_t index = find_partial(inbox);
    if (index < inbox->count) {
        const claw_queued_t *queued = &inbox->jobs[index];
        if (queued->job.channel == job->channel && queued->job.address == job->address &&
            offset == queued->job.text.size - queued->missing && job->text.size <= queued->missing) {
            add_part(inbox, index, job->text);
            status = CLAW_OK;
        } else {
            remove_job(inbox, index);
        }
    }
    unlock_and_wake(claw);
    return status;
}

void claw_inbox_drop_partial(claw_t *claw) {
    claw_inbox_t *inbox = &claw->shared.inbox;
    claw_lock(claw);
    size_t index = find_partial(inbox);
    if (index == inbox->count) {
        claw_unlock(claw);
        return;
    }
    remove_job(inbox, index);
    unlock_and_wake(claw);
}

bool claw_inbox_cancel(claw_t *claw, const claw_channel_t *channel, int64_t address) {
    claw_inbox_t *inbox = &claw->shared.inbox;
    claw_lock(claw);
    size_t index = find_job(inbox, channel, address);
    bool runs = index == 0 && inbox->running;
    bool waits = index < inbox->count && !runs;
    inbox->stopped = inbox->stopped || runs;
    if (waits) {
        remove_job(inbox, index);
    }
    unlock_and_wake(claw);
    return waits;
}

bool claw_inbox_peek(claw_t *claw, size_t index, claw_queued_t *queued) {
    claw_lock(claw);
    bool there = index < claw->shared.inbox.count;
    *queued = claw->shared.inbox.jobs[there ? index : 0];
    claw_unlock(claw);
    return there;
}

bool claw_inbox_stop_waiting(claw_t *claw, int64_t number) {
    claw_inbox_t *inbox = &claw->shared.inbox;
    bool found = false;
    claw_lock(claw);
    for (size_t i = inbox->running; i < inbox->count && !found; i++) {
        found = inbox->jobs[i].number == number;
        inbox->jobs[i].stopped = inbox->jobs[i].stopped || found;
    }
    claw_unlock(claw);
    return found;
}

static bool first_is_whole(const claw_inbox_t *inbox) {
    return inbox->count > 0 && inbox->jobs[0].missing == 0;
}

bool claw_inbox_take(claw_t *claw, claw_job_t *job) {
    claw_inbox_t *inbox = &claw->shared.inbox;
    claw_lock(claw);
    bool taken = first_is_whole(inbox) && !inbox->closing;
    if (taken) {
        inbox->running = true;
        inbox->stopped = inbox->jobs[0].stopped;
        *job = inbox->jobs[0].job;
        job->text.bytes = inbox->texts;
    }
    claw_unlock(claw);
    return taken;
}

void claw_inbox_finish(claw_t *claw) {
    claw_inbox_t *inbox = &claw->shared.inbox;
    claw_lock(claw);
    remove_job(inbox, 0);
    inbox->running = false;
    inbox->winding_up = false;
    inbox->stopped = false;
    claw_unlock(claw);
}

void claw_inbox_wind_up(claw_t *claw) {
    claw_lock(claw);
    claw->shared.inbox.winding_up = true;
    claw_unlock(claw);
}

bool claw_inbox_is_busy(claw_t *claw) {
    claw_lock(claw);
    bool busy = claw->shared.inbox.count > claw->shared.inbox.winding_up;
    claw_unlock(claw);
    return busy;
}

bool claw_stop(claw_t *claw) {
    claw_inbox_t *inbox = &claw->shared.inbox;
    claw_lock(claw);
    bool running = inbox->running;
    inbox->stopped = running;
    unlock_and_wake(claw);
    return running;
}

bool claw_stopped(claw_t *claw) {
    claw_lock(claw);
    bool stopped = claw->shared.inbox.stopped || claw->shared.inbox.closing;
    claw_unlock(claw);
    return stopped;
}

bool claw_closing(claw_t *claw) {
    claw_lock(claw);
    bool closing = claw->shared.inbox.closing;
    claw_unlock(claw);
    return closing;
}

bool claw_has_job(claw_t *claw) {
    claw_lock(claw);
    bool has = first_is_whole(&claw->shared.inbox) || claw->shared.inbox.closing;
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
