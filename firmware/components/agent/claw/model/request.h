// Writes a provider's request from the transcript. request.c walks the records, and each API writes them its own way.
#pragma once

#include "backend.h"
#include "claw/record.h"

// What a request is made from.
typedef struct {
    const claw_model_call_t *call;
    const claw_target_t *target;
    const claw_plan_t *plan;
    claw_file_t file; // the transcript
    uint32_t prefix;  // set by claw_stage: the checksum that the reply's thinking is bound to, or zero
} claw_staged_t;

typedef enum { CLAW_ROLE_NONE, CLAW_ROLE_USER, CLAW_ROLE_MODEL, CLAW_ROLE_RESULTS } claw_role_t;

typedef struct {
    claw_t *claw;
    const claw_model_call_t *call;
    const claw_target_t *target;
    const claw_plan_t *plan;
    json_writer_t json;
    claw_status_t status; // the first failure to read sticks

    claw_file_t file;
    bool last;             // the record is the request's last
    uint32_t reply_offset; // of the latest reply
    bool own_reply;        // this very model made that reply's calls
    uint32_t calls, results;
    claw_role_t role; // of the open message

    sink_t out;
    bool summing;                  // what is written counts towards the checksum
    uint32_t prefix, reply_prefix; // the checksum so far, and at the start of the latest reply

    sink_t words;                           // OpenAI: takes more of the user's open message
    bool turn_has_reply, turn_has_thinking; // Anthropic: the second is about the first reply of the turn
    bool reply_has_call;                    // Gemini
} claw_staging_t;

struct claw_api {
    const claw_dialect_t *dialect;
    const char *key_header, *key_prefix;
    claw_header_t version;   // a further header, if it has a name
    bool roomy;              // its models think unasked, and a high limit on tokens takes nothing from their context
    bool binds_thinking;     // to all that came before it in the request
    bool counts_cache_apart; // from the other input tokens

    void (*begin)(claw_staging_t *staging);                               // up to the first message
    void (*record)(claw_staging_t *staging, const claw_record_t *record); // of any type but the head
    void (*leave)(claw_staging_t *staging);                               // closes the open message, if it has such
    void (*end)(claw_staging_t *staging);                                 // after the list of messages
};

extern const claw_api_t claw_anthropic_api, claw_openai_api, claw_responses_api, claw_ollama_api, claw_gemini_api;

// Writes the body. Returns the first failure to read the transcript.
claw_status_t claw_stage(claw_staged_t *staged, sink_t out);

// The rest is for the APIs.

// Leaves the open message unless it has this role. Returns true if the caller is to open another.
bool claw_stage_enter(claw_staging_t *staging, claw_role_t role);

// These two suit a message that is a role and a list. The first opens an object in it, and the message if need be.
void claw_stage_begin_item(claw_staging_t *staging, claw_role_t role, const char *role_name, const char *list_key);
void claw_stage_leave_list(claw_staging_t *staging);

// Steps through a reply's parts from *offset, and returns false at its end.
bool claw_stage_next_part(claw_staging_t *staging, uint32_t *offset, claw_record_t *part);

// Reports whether the latest reply came after the user's last message.
bool claw_stage_in_turn(const claw_staging_t *staging);

// Reports whether a part's thinking and signature may go back: it came from the model that is being asked.
bool claw_stage_owns(const claw_staging_t *staging, const claw_record_t *part);
bool claw_stage_is_blank(claw_staging_t *staging, claw_extent_t text);

void claw_stage_decode(claw_staging_t *staging, claw_extent_t text, sink_t sink);
void claw_stage_string(claw_staging_t *staging, const char *key, claw_extent_t text);
void claw_stage_prompt(claw_staging_t *staging, const char *key);

// These two write what a user or a tool said, with a stand-in for a blank, which providers refuse.
void claw_stage_decode_said(claw_staging_t *staging, const claw_record_t *record, sink_t sink);
void claw_stage_said(claw_staging_t *staging, const char *key, const claw_record_t *record);

// Gives the id of a call or a result, and returns false if the provider did not make it. Call it once for each.
bool claw_stage_id(claw_staging_t *staging, const claw_record_t *record, char id[CLAW_NAME_BYTES]);

// How a tool's declaration stands in its object.
typedef enum {
    CLAW_TOOLS_BARE,
    CLAW_TOOLS_TYPED,  // beside its type
    CLAW_TOOLS_NESTED, // in a member that is named after its type
} claw_tools_form_t;

void claw_stage_tools(claw_staging_t *staging, const char *key, claw_tools_form_t form, const char *schema_key);

// Writes the limit on the reply, thinking included.
void claw_stage_limit(claw_staging_t *staging, const char *key);

// Returns the effort in OpenAI's words, or NULL to leave it to the model.
const char *claw_stage_effort(const claw_staging_t *staging);
