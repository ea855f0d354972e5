// The memory of a model call. It is shared with the card, so nothing in it lasts from one call to the next.
#pragma once

#include "json_path.h"
#include "json_writer.h"
#include "runtime/config.h"
#include "runtime/file.h"

#define CLAW_REPLY_PARTS 64 // calls, runs of text and blocks of thinking in one reply

// Bytes that wait to be written as records. The newest stay in RAM, and only a reply in an odd order needs the file.
typedef struct {
    claw_file_t file; // negative until something stored is read back
    const char *path;
    char *tail;
    uint32_t capacity, held; // of the tail
    uint32_t stored;
    claw_status_t status; // the first failure sticks
} claw_spool_t;

// Where a member's value is kept until its object closes, since members come in any order.
typedef enum {
    CLAW_SLOT_NONE,
    // These have any size, and go to the spool.
    CLAW_SLOT_TEXT,
    CLAW_SLOT_SIGNATURE,
    CLAW_SLOT_DATA,
    CLAW_SLOT_ARGUMENTS,
    // These are words, which are cut to fit.
    CLAW_SLOT_ID,
    CLAW_SLOT_NAME,
    CLAW_SLOT_FORMAT,
    CLAW_SLOT_TYPE,
    CLAW_SLOT_INDEX,
    CLAW_SLOT_EVENT,
    // These words outlast their object.
    CLAW_SLOT_STOP,
    CLAW_SLOT_INPUT_TOKENS,
    CLAW_SLOT_CACHED_TOKENS,
    CLAW_SLOT_CACHING_TOKENS, // being written to the cache
    CLAW_SLOT_OUTPUT_TOKENS,
    CLAW_SLOT_THOUGHT_TOKENS,
    CLAW_SLOT_ERROR_CODE,
    CLAW_SLOT_ERROR_TYPE,
    CLAW_SLOT_RETRY_DELAY,
    // This has a buffer of its own.
    CLAW_SLOT_MESSAGE,
} claw_slot_t;

#define CLAW_WORDS (CLAW_SLOT_MESSAGE - CLAW_SLOT_ID)

// Says that a run of the spool is the next piece of a part's member.
typedef struct {
    claw_extent_t extent;
    uint16_t part, slot;
} claw_claim_t;

// What becomes one record of the transcript.
typedef struct {
    uint32_t first_claim, last_claim;
    uint32_t mark; // a hash of what tells it from others with its index
    int32_t index; // the provider's number for it, or negative
    uint8_t type;  // claw_record_type_t
    uint8_t slots; // a bit for each that it has a piece of
} claw_reply_part_t;

// Turns JSON tokens back into compact text.
typedef struct {
    json_writer_t writer;
    sink_t token; // takes the pieces of the open token, if there is one
    uint32_t objects;
} claw_echo_t;

// The place in a call's arguments.
typedef struct {
    json_reader_t reader;
    claw_echo_t echo;
    json_kind_t first, last;
    bool begun; // they are not blank
} claw_arguments_t;

typedef struct {
    const char *origin;
    uint32_t prefix; // that the reply's thinking is bound to, or zero
    uint32_t serial; // of the first local id
} claw_source_t;

// How far the parts have been written as records.
typedef struct {
    json_writer_t json; // of them all
    claw_source_t source;
    sink_t string; // takes more of the open member
    claw_arguments_t arguments;
    uint32_t calls;        // that are closed
    uint32_t before_calls; // bytes
    uint8_t closed;        // parts that can take no more
    bool open;             // the next one's record has begun
    bool typed;            // and has its type
    uint8_t members;       // a bit for each slot that it has
    uint8_t slot;          // of the member that is open
} claw_records_t;

typedef struct claw_dialect claw_dialect_t;

// The place in one JSON document of the reply.
typedef struct {
    json_path_t path;
    claw_echo_t echo;
    text_buffer_t word;
    bool in_value;
    bool open;
} claw_document_t;

// The place in the event stream's lines.
typedef struct {
    char word[8]; // the start of a field's name, or of a value that is not JSON
    uint8_t size;
    uint8_t state;
    uint8_t root; // the node of the document that this line may start
    bool after_cr;
} claw_lines_t;

// The place in thinking that comes between tags, at the start of the text.
typedef struct {
    char held[24]; // what may yet prove to be a tag
    uint8_t size;
    uint8_t state;
    uint8_t tag;     // the open one
    uint8_t opening; // bytes of an opening tag that the answer so far ends in
    uint8_t closing; // and of a closing tag that starts a line
    bool holds;      // the text is not shown yet, since it may prove to be thinking that had no opening tag
    bool unopened;   // it did
    bool settled;    // the rest of the text cannot show that
} claw_think_tags_t;

// The reply parser. This is all of its memory, whatever the size of an event.
typedef struct {
    const claw_dialect_t *dialect;
    sink_t text;
    claw_lines_t lines;
    claw_document_t document;
    claw_think_tags_t tags;

    claw_extent_t held[CLAW_SLOT_ID];
    char words[CLAW_WORDS][CLAW_NAME_BYTES + UTF8_MAX_BYTES];
    char message[240];

    claw_reply_part_t parts[CLAW_REPLY_PARTS];
    uint8_t part_count;
    claw_claim_t claim; // the newest, which grows for as long as its pieces touch
    claw_spool_t bytes, claims;
    claw_reply_part_t *early; // owns the open object, which has a value too long to wait for the object's end
    claw_records_t records;

    bool any_document;
    bool recognised; // something showed that the server speaks this dialect
    bool spoke;      // the text sink has taken something
    bool ending;     // the open document is the last
    bool ended;      // the end marker came
    bool failed;     // the server reported an error
    bool garbled;
    bool crowded; // there were more parts than fit
    bool tangled; // the pieces come in an order that records cannot take, so they wait for the end

    char bytes_tail[4096]; // as much as leaves a call no larger than the card
    char claims_tail[32 * sizeof(claw_claim_t)];
} claw_reply_t;

typedef struct claw_backend claw_backend_t;
typedef struct claw_api claw_api_t;

// The values of the setting "thinking".
typedef enum {
    CLAW_THINKING_AUTO,
    CLAW_THINKING_OFF,
    CLAW_THINKING_LOW,
    CLAW_THINKING_MEDIUM,
    CLAW_THINKING_HIGH,
} claw_thinking_t;

// How a model is told to think, from "thinking" in the catalogue.
typedef enum {
    CLAW_THINKS_BY_EFFORT, // and can stop; any model that the catalogue says nothing of
    CLAW_THINKS_BY_BUDGET,
    CLAW_THINKS_ALWAYS,
    CLAW_THINKS_BETWEEN_TOOLS, // at the least
} claw_thinker_t;

// What a request asks for.
typedef struct {
    claw_thinking_t thinking;
    claw_thinker_t thinker;
    int32_t answer_tokens;
    int32_t thinking_tokens; // on top of those
    bool forgets;            // earlier thinking is left out
} claw_plan_t;

// Where a call goes, from the settings.
typedef struct {
    const claw_backend_t *backend;
    const claw_api_t *api;
    char model[CLAW_VALUE_BYTES];
    char url[2 * CLAW_VALUE_BYTES];
    char credential[sizeof "Bearer " + CLAW_VALUE_BYTES]; // the value of the key's header
    const char *key;                                      // its end
    char origin[16];                                      // what records say in "from"
} claw_target_t;

typedef struct {
    claw_target_t target;
    claw_plan_t plan;
    claw_reply_t reply;
    claw_writer_t transcript;
} claw_model_state_t;
