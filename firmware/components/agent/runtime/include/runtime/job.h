// Work for the agent's task: where it comes from, how it waits, and where its answer goes.
#pragma once

#include "contract_limits.h"
#include "print.h"
#include "runtime/status.h"

#define CLAW_JOBS 8
#define CLAW_QUEUE_BYTES 4608 // the texts of all jobs, the running one included
#define CLAW_JOB_BYTES LIMIT_CLAW_JOB_BYTES

typedef enum {
    CLAW_PROMPT,  // a turn with the model
    CLAW_COMMAND, // a command line that the person typed, such as "cron list"; it needs no approval
    CLAW_SCRIPT,  // a command line that runs unattended; it calls no model, and asks as a tool does
} claw_job_kind_t;

typedef struct claw_channel claw_channel_t;

typedef struct {
    const claw_channel_t *channel;
    int64_t address; // the channel's own: a chat, a schedule, a request of the console
    claw_job_kind_t kind;
    span_t text;   // terminated, while the job runs
    int32_t topic; // of a chat that has them, or zero
} claw_job_t;

// What the person is asked, as a card of docs/contributing/device-link.md: read it with card.h.
typedef struct {
    uint32_t serial; // random, and never zero
    span_t card;
    bool approval; // its choices are CLAW_DENY and CLAW_ALLOW; otherwise they are its options' indexes
} claw_question_t;

enum { CLAW_UNANSWERED = -1, CLAW_DENY = 0, CLAW_ALLOW = 1 };

// Where a job's output and questions go. The agent's task calls these, and any may be NULL. The tile shows every turn
// and every question, whatever the channel.
struct claw_channel {
    const char *name;
    bool cable; // it may run commands that are for the cable only

    void (*begin)(claw_t *claw, const claw_job_t *job);
    // Takes the answer as it arrives, in whole characters. The model's connection is open, so this must not use HTTP.
    void (*text)(claw_t *claw, const claw_job_t *job, span_t piece);
    // Comes before each tool runs. It may use HTTP, as may all below.
    void (*tool)(claw_t *claw, const claw_job_t *job, const char *name);
    // Ends every job. The failure is NULL, or says what went wrong and what to do.
    void (*end)(claw_t *claw, const claw_job_t *job, const char *failure);

    // Puts a question to the person too. Then listen is called again and again until it is settled: it blocks for up to
    // ms or until claw_settled holds, and passes any choice to claw_answer.
    void (*ask)(claw_t *claw, const claw_job_t *job, const claw_question_t *question);
    void (*listen)(claw_t *claw, const claw_job_t *job, uint32_t ms);
    void (*settle)(claw_t *claw, const claw_job_t *job, int choice);
};

// These suit any task.

// Queues a copy of a job. Returns CLAW_TOO_BIG or CLAW_FULL, which the sender must be told.
claw_status_t claw_post(claw_t *claw, const claw_job_t *job);

// Stops the running job, in the middle of a request if need be. Returns false if none runs.
bool claw_stop(claw_t *claw);

// Answers the open question. Returns false if that serial is not open or has no such choice. The first answer wins.
bool claw_answer(claw_t *claw, uint32_t serial, int choice);

// Tests for claw_cancel_t and claw_wait. Each also holds once the agent is shutting down.
bool claw_stopped(claw_t *claw); // the running job was stopped
bool claw_has_job(claw_t *claw); // a job waits or runs
bool claw_settled(claw_t *claw); // the question was answered, or the job stopped
bool claw_closing(claw_t *claw); // holds only then

// Sleeps on the agent's task. Returns true, early, once the test holds.
bool claw_wait(claw_t *claw, uint32_t ms, bool (*test)(claw_t *claw));
