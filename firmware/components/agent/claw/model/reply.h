// The reply parser. lines.c finds JSON documents in an event stream, document.c finds the members that a dialect has a
// route for, the dialect sorts them into parts, records.c writes those, and reply.c judges the whole.
#pragma once

#include "claw/model_state.h"

// What the parser concludes. Only the first two leave a reply to use.
typedef enum {
    CLAW_REPLY_WHOLE,
    CLAW_REPLY_CUT_SHORT,  // the model ran out of tokens; any call is dropped
    CLAW_REPLY_ERROR,      // the server reported one
    CLAW_REPLY_WITHHELD,   // the stop reason is a filter's, or is unknown
    CLAW_REPLY_BAD_CALL,   // some call's arguments are no JSON object
    CLAW_REPLY_UNFINISHED, // the stream ended early
    CLAW_REPLY_GARBLED,    // an event is not JSON
    CLAW_REPLY_CROWDED,    // it has more than CLAW_REPLY_PARTS
    CLAW_REPLY_UNSTORED,   // the spool failed
} claw_verdict_t;

// Starts the id that a call gets when the provider gave it none.
#define CLAW_LOCAL_ID "local_"

extern const claw_dialect_t claw_anthropic_dialect, claw_openai_dialect, claw_responses_dialect, claw_ollama_dialect,
    claw_gemini_dialect;

// The sink takes the answer as it arrives. Every begin needs a discard.
void claw_reply_begin(claw_reply_t *reply, claw_t *claw, const claw_dialect_t *dialect, sink_t text);
void claw_reply_discard(claw_reply_t *reply);

// Takes the next bytes of the body. Returns false once more of them would change nothing.
bool claw_reply_feed(claw_reply_t *reply, span_t bytes);

// Follows the last bytes of a body that reached its proper end, or was given up on because the feed said so.
claw_verdict_t claw_reply_finish(claw_reply_t *reply);

// Reports whether a finished reply has neither text nor call.
bool claw_reply_is_empty(const claw_reply_t *reply, claw_verdict_t verdict);

// Reports whether the stop reason says that the model failed to make a call.
bool claw_reply_blames_call(claw_reply_t *reply);

// Says where the records go. Those of a long reply go there while it is still being fed.
void claw_reply_store_in(claw_reply_t *reply, claw_source_t source, sink_t out);

// Returns how many of the bytes that have gone there so far stand. The caller must take back the rest.
uint32_t claw_reply_standing(const claw_reply_t *reply, claw_verdict_t verdict);

// Then writes the rest of a finished reply's records, and returns the number of calls among them all.
uint32_t claw_reply_write(claw_reply_t *reply, claw_verdict_t verdict);

// Returns the first failure of the spool.
claw_status_t claw_reply_storage(const claw_reply_t *reply);

char *claw_reply_word(claw_reply_t *reply, claw_slot_t slot);

// Returns a word's value, or absent unless it is a number from 0 to INT32_MAX.
int32_t claw_reply_number(claw_reply_t *reply, claw_slot_t slot, int32_t absent);
