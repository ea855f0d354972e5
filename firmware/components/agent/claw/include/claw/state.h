// The resident agent's memory. It is declared here so that a port can own it.
#pragma once

#include "claw/model_state.h"
#include "claw/part.h"
#include "claw/port.h"
#include "claw/schedule_state.h"
#include "claw/telegram_state.h"
#include "contract_limits.h"

#define CLAW_FAILURE_BYTES 640

typedef struct {
    claw_job_t job;   // its text has only a size: the texts lie in order in the inbox, each with a terminator
    uint16_t missing; // bytes of it that are still on their way
    uint16_t number;  // by which a person can name it
    bool stopped;     // before it began
} claw_queued_t;

typedef struct {
    claw_queued_t jobs[CLAW_JOBS];
    char texts[CLAW_INBOX_BYTES];
    uint16_t posted;
    uint8_t count;
    bool running; // the first job
    bool winding_up;
    bool stopped;
    bool closing;
} claw_inbox_t;

typedef enum { CLAW_IDLE, CLAW_WORKING, CLAW_ANSWERED, CLAW_ERRED, CLAW_CANCELLED } claw_phase_t;

// What the tile should show.
typedef struct {
    bool present;
    bool quiet; // the person has the answer before them already
    claw_phase_t phase;
    uint32_t turn;                      // counts turns
    uint32_t change;                    // counts changes to all of the above and the line
    char line[LIMIT_RECAP_BYTES + 1];   // the activity, the answer or the failure
    char notice[LIMIT_TOAST_BYTES + 1]; // emptied once it is shown
} claw_face_t;

// The open question. Its card is in the scratch memory.
typedef struct {
    uint32_t serial; // zero when there is none
    uint16_t size;
    uint8_t choices;
    bool approval;
    bool answered;
    int choice;
} claw_asking_t;

// The agent's wish for a list of the other sessions, which the dial's task writes to the scratch memory.
typedef enum { CLAW_ROSTER_NONE, CLAW_ROSTER_NAMES, CLAW_ROSTER_TEXTS } claw_roster_t;

typedef enum { CLAW_OUT_NONE, CLAW_OUT_TEXT, CLAW_OUT_TOOL, CLAW_OUT_ASKING, CLAW_OUT_END } claw_out_kind_t;

// The next piece of output for the computer.
typedef struct {
    claw_out_kind_t kind;
    uint32_t request;
    uint32_t index; // among its request's pieces, so that a lost one is noticed
    uint16_t size;
    char text[CLAW_FAILURE_BYTES];
} claw_out_t;

// What both tasks touch, under the port's lock.
typedef struct {
    claw_inbox_t inbox;
    claw_face_t face;
    claw_asking_t asking;
    claw_roster_t roster;
    claw_out_t out;
} claw_shared_t;

// What the dial was last told. Only the dial's task touches it.
typedef struct {
    uint32_t turn, change, serial;
    uint32_t heard_at; // when the words of a voice take came back
    bool linked;
    bool dismissed; // diagnostics have reset the dial, and want it empty
} claw_tile_t;

typedef struct {
    uint32_t turns, requests, calls;
    uint64_t input_tokens, output_tokens;
} claw_counts_t;

typedef struct {
    char path[CLAW_PATH_BYTES]; // empty until it has been checked
    uint32_t size;
    uint32_t offset;      // where replay starts
    uint32_t turn_offset; // of the last user record
} claw_transcript_t;

typedef struct {
    claw_job_t job;
    claw_transcript_t transcript;
    claw_counts_t counts;
    int64_t quota_epoch; // stands in for the time of the start while UTC is unknown
    uint64_t lent_pins;  // on which the running job may signal
    char result[CLAW_RESULT_BYTES + 1];
    char failure[CLAW_FAILURE_BYTES];
    char recap[LIMIT_RECAP_BYTES + 1];
    char chunk[512];     // of an HTTP body
    uint8_t drafts;      // a bit for each replacement under way
    uint32_t pieces;     // of output that the running job has sent to the computer
    bool lasted;         // this start no longer counts as a failed one
    bool backend_chosen; // and its model has not answered since
    bool started;
    bool safe_mode;
    bool restarting; // once the running job has ended
} claw_agent_t;

struct claw {
    claw_port_t port;
    const claw_part_t *const *more_parts;
    void *more; // their state
    claw_shared_t shared;
    claw_tile_t tile;
    claw_agent_t agent;
    claw_schedule_state_t schedule;
    claw_telegram_state_t telegram;
    // No tool runs during a model call, so they take turns with the largest piece.
    union {
        claw_model_state_t model;
        char card[LIMIT_CARD_BYTES];
    } scratch;
};

#define CLAW_KB(count) ((size_t)(count)*1024)
_Static_assert(sizeof(claw_model_state_t) <= CLAW_KB(12), "a model call and its parser have 12 KB");
_Static_assert(sizeof(claw_shared_t) <= CLAW_KB(7), "the queue and the tile have 7 KB");
_Static_assert(sizeof(claw_agent_t) <= CLAW_KB(5), "the agent's loop has 5 KB");
_Static_assert(sizeof(claw_telegram_state_t) <= CLAW_KB(6), "Telegram has 6 KB");
_Static_assert(sizeof(claw_schedule_state_t) <= CLAW_KB(1), "the clock and the scheduler have 1 KB");
_Static_assert(sizeof(claw_t) <= CLAW_KB(32), "the resident agent has 32 KB in all");
