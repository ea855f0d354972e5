// Replies of OpenAI's Responses API. Text is taken from its deltas, and any other item once it is done.
#include <string.h>

#include "dialect.h"
#include "spool.h"

enum { RESPONSES_RESPONSE = CLAW_NODE_OWN, RESPONSES_ITEM, RESPONSES_INCOMPLETE, RESPONSES_USAGE };

static const json_route_t responses_routes[] = {
    {JSON_ROOT, "type", JSON_NO_NODE, CLAW_SLOT_EVENT},
    {JSON_ROOT, "delta", JSON_NO_NODE, CLAW_SLOT_TEXT},
    {JSON_ROOT, "item", RESPONSES_ITEM, CLAW_SLOT_NONE},
    {JSON_ROOT, "response", RESPONSES_RESPONSE, CLAW_SLOT_NONE},
    {JSON_ROOT, "code", JSON_NO_NODE, CLAW_SLOT_ERROR_CODE},
    {RESPONSES_ITEM, "type", JSON_NO_NODE, CLAW_SLOT_TYPE},
    {RESPONSES_ITEM, "call_id", JSON_NO_NODE, CLAW_SLOT_ID},
    {RESPONSES_ITEM, "name", JSON_NO_NODE, CLAW_SLOT_NAME},
    {RESPONSES_ITEM, "arguments", JSON_NO_NODE, CLAW_SLOT_ARGUMENTS},
    {RESPONSES_ITEM, "encrypted_content", JSON_NO_NODE, CLAW_SLOT_DATA},
    {RESPONSES_ITEM, "phase", JSON_NO_NODE, CLAW_SLOT_FORMAT},
    {RESPONSES_RESPONSE, "error", CLAW_NODE_ERROR, CLAW_SLOT_MESSAGE},
    {RESPONSES_RESPONSE, "incomplete_details", RESPONSES_INCOMPLETE, CLAW_SLOT_NONE},
    {RESPONSES_RESPONSE, "usage", RESPONSES_USAGE, CLAW_SLOT_NONE},
    {RESPONSES_INCOMPLETE, "reason", JSON_NO_NODE, CLAW_SLOT_STOP},
    {RESPONSES_USAGE, "input_tokens", JSON_NO_NODE, CLAW_SLOT_INPUT_TOKENS},
    {RESPONSES_USAGE, "input_tokens_details", RESPONSES_USAGE, CLAW_SLOT_NONE},
    {RESPONSES_USAGE, "cached_tokens", JSON_NO_NODE, CLAW_SLOT_CACHED_TOKENS},
    {RESPONSES_USAGE, "output_tokens", JSON_NO_NODE, CLAW_SLOT_OUTPUT_TOKENS},
    {0},
};

// Returns NULL for an event that adds nothing.
static claw_reply_part_t *responses_part(claw_reply_t *reply, const char *event) {
    const char *item = claw_reply_word(reply, CLAW_SLOT_TYPE);
    if (strcmp(event, "response.output_text.delta") == 0 || strcmp(event, "response.refusal.delta") == 0) {
        return claw_parts_continue(reply, CLAW_RECORD_TEXT);
    }
    if (strcmp(event, "response.output_item.done") != 0) {
        return NULL;
    }
    if (strcmp(item, "message") == 0) {
        return claw_parts_continue(reply, CLAW_RECORD_TEXT);
    }
    if (strcmp(item, "reasoning") == 0) {
        return claw_parts_add(reply, CLAW_RECORD_THINKING, -1);
    }
    return strcmp(item, "function_call") == 0 ? claw_parts_add(reply, CLAW_RECORD_CALL, -1) : NULL;
}

static void responses_close(claw_reply_t *reply, uint8_t node) {
    if (node != JSON_ROOT) {
        return;
    }
    const char *event = claw_reply_word(reply, CLAW_SLOT_EVENT);
    claw_reply_part_t *part = responses_part(reply, event);
    claw_parts_fill(reply, part);
    for (claw_slot_t slot = CLAW_SLOT_TEXT; part == NULL && slot < CLAW_SLOT_ID; slot++) {
        claw_spool_retract(&reply->bytes, reply->held[slot]);
    }
    char *stop = claw_reply_word(reply, CLAW_SLOT_STOP);
    bool completed = strcmp(event, "response.completed") == 0;
    reply->ended = completed || strcmp(event, "response.incomplete") == 0;
    reply->failed |= strcmp(event, "error") == 0 || strcmp(event, "response.failed") == 0;
    if (reply->ended && stop[0] == '\0') {
        utf8_copy(stop, sizeof reply->words[0], span_of(completed ? "stop" : "incomplete"));
    }
    claw_parts_clear(reply);
}

static claw_reply_part_t *responses_owner(claw_reply_t *reply, const json_route_t *route) {
    (void)route;
    return responses_part(reply, claw_reply_word(reply, CLAW_SLOT_EVENT));
}

const claw_dialect_t claw_responses_dialect = {.routes = responses_routes,
                                               .proof = RESPONSES_RESPONSE,
                                               .has_end_marker = true,
                                               .close = responses_close,
                                               .owner = responses_owner};
