// The runtime's memory: the port, the job queue and what the agent's task shares with the dial's.
#pragma once

#include "contract_limits.h"
#include "runtime/index.h"
#include "runtime/module.h"
#include "runtime/port.h"

#define CLAW_FAILURE_BYTES 640

typedef struct {
    claw_job_t job;   // its text has only a size: the texts lie in order in the queue, each with a terminator
    uint16_t missing; // bytes of it that are still on their way
    uint16_t number;  // by which a person can name it
    bool stopped;     // before it began
} claw_queued_t;

typedef struct {
    claw_queued_t jobs[CLAW_JOBS];
    char texts[CLAW_QUEUE_BYTES];
    const char *program; // the name of the shell's command that is running, or NULL
    uint16_t posted;
    uint8_t count;
    bool running; // the first job
    bool ending;
    bool stopped;
    bool closing;
} claw_queue_t;

typedef enum { CLAW_IDLE, CLAW_WORKING, CLAW_ANSWERED, CLAW_ASKED_BACK, CLAW_TURN_FAILED, CLAW_CANCELLED } claw_phase_t;

// What the tile should show.
typedef struct {
    bool visible;
    bool quiet; // the person already sees the answer elsewhere
    claw_phase_t phase;
    uint32_t turn;                      // counts turns
    uint32_t change;                    // counts changes to all of the above and the line
    char line[LIMIT_RECAP_BYTES + 1];   // the activity, the answer or the failure
    char notice[LIMIT_TOAST_BYTES + 1]; // emptied once it is shown
} claw_tile_view_t;

// The open question. Its card is in the card buffer.
typedef struct {
    uint32_t serial; // zero when there is none
    uint16_t size;
    uint8_t choices;
    bool approval;
    bool answered;
    int choice;
} claw_asking_t;

typedef enum {
    CLAW_OUT_NONE,
    CLAW_OUT_TEXT,
    CLAW_OUT_TOOL,
    CLAW_OUT_ASKING,
    CLAW_OUT_END,
    CLAW_OUT_DECISION
} claw_out_kind_t;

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
    claw_queue_t queue;
    claw_tile_view_t view;
    claw_asking_t asking;
    claw_out_t out;
    bool hub_attached;
    char computer_zone[64]; // empty until a hub has said it
    bool zone_is_new;
} claw_shared_t;

#define CLAW_CACHED_FILES 3
#define CLAW_CACHE_BYTES 1664

// Copies of the settings, the keys and the state, which a job reads many times.
typedef struct {
    char bytes[CLAW_CACHE_BYTES];
    uint16_t sizes[CLAW_CACHED_FILES];
    uint8_t states[CLAW_CACHED_FILES];
    bool listed[CLAW_INDEXES]; // the index has been compared with its folder
    bool empty[CLAW_INDEXES];  // which had no file that counts
    const char *held_path;     // of claw_hold, or NULL
    int held_file;
} claw_cache_t;

// Where the copy of the indexes has one file's entry.
typedef struct {
    uint32_t key; // a checksum of its name, size and stamp
    uint16_t offset, size;
} claw_index_row_t;

typedef struct {
    uint64_t changed; // a bit for each name that has been written to since
    uint32_t listing; // a checksum of the keys; zero while there is no copy
    uint32_t table;   // the offset of the rows
    uint32_t rows;
    uint32_t more; // nonzero if the folder has files after those
} claw_index_copy_t;

// The copy's file ends in these very bytes, its seal.
typedef struct {
    claw_index_copy_t copies[CLAW_INDEXES];
    uint32_t size; // of the file before them
    uint32_t check;
} claw_indexes_t;

struct claw {
    // The program that uses the runtime sets these before its task starts.
    claw_port_t port;
    const claw_module_t *const *modules;      // the program's own; the list ends with NULL
    const claw_module_t *const *more_modules; // those that the port adds, or NULL
    void *more;                               // their state
    char *card; // LIMIT_CARD_BYTES in which a card or a reply about the sessions is written
    // Runs a turn with the model inside the running job. The turn's tools ask for approval even if that job need not.
    // Returns NULL, or what went wrong.
    const char *(*converse)(claw_t *claw, span_t text, sink_t out);

    claw_shared_t shared;

    // Only the agent's task touches these.
    claw_cache_t cache;
    claw_indexes_t indexes;
    claw_job_t job;         // the running one
    uint64_t approved_pins; // on which the running job may signal without asking again
    // An index is brought up to date while a body is counted, and never while it is sent.
    union {
        char chunk[512]; // of an HTTP body
        claw_index_row_t rows[CLAW_INDEX_FILES];
    };
    bool in_exchange; // so the chunk is not free for other uses
    bool index_sealed;
    bool staging;        // a request to the model is being written
    uint8_t drafts;      // a bit for each replacement under way
    bool has_model_text; // the running job has read what a model wrote, so what it writes may be the model's too
    bool backend_chosen; // and its model has not answered since
};

#define CLAW_KB(count) ((size_t)(count)*1024)

_Static_assert(sizeof(claw_shared_t) <= CLAW_KB(7), "the queue and the tile have 7 KB");
