// Why a request failed, whether another could do better, and what to tell the person.
#pragma once

#include "reply.h"
#include "runtime/text.h"

typedef enum {
    CLAW_SAY_NO_KEY,
    CLAW_SAY_NO_URL,
    CLAW_SAY_NO_MODEL,
    CLAW_SAY_STORAGE,
    CLAW_SAY_SERVER_SAID,
    CLAW_SAY_WAIT,
    // Each of these is given the URL, a detail and the backend's name.
    CLAW_SAY_UNREACHABLE,
    CLAW_SAY_UNTRUSTED,
    CLAW_SAY_TIMEOUT,
    CLAW_SAY_BROKEN,
    CLAW_SAY_NOT_AN_API,
    CLAW_SAY_MOVED,
    CLAW_SAY_NOT_FOUND,
    CLAW_SAY_BAD_KEY,
    CLAW_SAY_FORBIDDEN,
    CLAW_SAY_QUOTA,
    CLAW_SAY_RATE,
    CLAW_SAY_TOO_LONG,
    CLAW_SAY_BUSY,
    CLAW_SAY_REFUSED,
    CLAW_SAY_THINKING,
    CLAW_SAY_OLD_THINKING,
    CLAW_SAY_MAX_TOKENS,
    CLAW_SAY_WITHHELD,
    CLAW_SAY_BAD_CALL,
    CLAW_SAY_CROWDED,
} claw_saying_t;

extern const claw_text_t claw_model_texts[];

typedef struct {
    claw_status_t status; // for claw_model_call to return
    claw_saying_t saying;
    char detail[40];
    bool passing;     // the same request may do better later
    uint32_t wait_ms; // what the server asked for, or zero
} claw_failure_t;

// Takes how the exchange ended, and the verdict on as much of the body as came.
claw_failure_t claw_diagnose(claw_t *claw, claw_status_t exchange, const claw_response_t *response,
                             claw_verdict_t verdict);

claw_failure_t claw_storage_failure(claw_status_t status);

// Writes the cause and the next step, then the server's own words, with the key taken out.
void claw_explain(claw_t *claw, const claw_failure_t *failure, sink_t why);

// retry_after.c. Returns the milliseconds that the headers or the body ask for, or zero. The time is zero if unknown.
uint32_t claw_retry_after(const claw_response_t *response, const char *retry_delay, int64_t utc);
