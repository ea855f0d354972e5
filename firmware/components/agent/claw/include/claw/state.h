// The resident agent's memory. It is declared here so that a port can own it.
#pragma once

#include "claw/model_state.h"
#include "claw/schedule_state.h"
#include "claw/sessions.h"
#include "claw/telegram_state.h"
#include "runtime/state.h"

// What the dial was last told. Only the dial's task touches it.
typedef struct {
    uint32_t turn, change, serial;
    bool linked;
    bool dismissed; // diagnostics have reset the dial, and want it empty
} claw_tile_state_t;

typedef struct {
    uint32_t turns, requests, calls;
    uint64_t input_tokens, cached_tokens, output_tokens;
} claw_counts_t;

typedef struct {
    char path[CLAW_PATH_BYTES]; // empty until it has been checked
    uint32_t size;
    uint32_t offset;      // where replay starts
    uint32_t turn_offset; // of the last user record
    uint32_t unweighed;   // at least so many bytes since offset do not count against the budget
} claw_transcript_t;

typedef struct {
    claw_transcript_t transcript;
    claw_counts_t counts;
    int64_t quota_epoch; // stands in for the time of the start while UTC is unknown
    int32_t quota_spare; // requests that the stored counts include, and that have not been made
    char result[CLAW_RESULT_BYTES + 1];
    char failure[CLAW_FAILURE_BYTES];
    char recap[LIMIT_RECAP_BYTES + 1];
    uint32_t pieces;       // of output that the running job has sent to the computer
    bool ends_in_question; // the running job's output so far
    bool answering;        // that output is the text of a turn
    bool start_good;       // this start no longer counts as a failed one
    bool started;
    bool after_job; // the last step ran one
    bool safe_mode;
    bool restarting; // once the running job has ended
} claw_agent_t;

typedef struct {
    claw_t runtime; // first, so that claw_state can find the rest
    claw_tile_state_t tile;
    claw_history_t history;
    claw_query_t query;
    claw_agent_t agent;
    claw_schedule_state_t schedule;
    claw_telegram_state_t telegram;
    // No tool runs during a model call, so the two largest buffers share their memory.
    union {
        claw_model_state_t model;
        char card[LIMIT_CARD_BYTES];
    } scratch;
} claw_state_t;

// Returns the agent that a runtime belongs to.
static inline claw_state_t *claw_state(const claw_t *claw) {
    return (claw_state_t *)claw;
}

_Static_assert(sizeof(claw_model_state_t) <= LIMIT_CARD_BYTES, "a model call fits in the memory of the card");
_Static_assert(sizeof(claw_agent_t) <= CLAW_KB(5), "the agent's loop has 5 KB");
_Static_assert(sizeof(claw_telegram_state_t) <= CLAW_KB(6), "Telegram has 6 KB");
_Static_assert(sizeof(claw_schedule_state_t) <= CLAW_KB(1), "the scheduler has 1 KB");
_Static_assert(sizeof(claw_state_t) <= CLAW_KB(32), "the resident agent has 32 KB in all");
