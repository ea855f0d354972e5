// Replies of Anthropic's Messages API. Each event starts, adds to or ends a numbered block.
#include <string.h>

#include "dialect.h"

enum { ANTHROPIC_MESSAGE = CLAW_NODE_OWN, ANTHROPIC_BLOCK, ANTHROPIC_USAGE };

// A block's start and its deltas have the same members, so they share a node.
static const json_route_t anthropic_routes[] = {
    {JSON_ROOT, "type", JSON_NO_NODE, CLAW_SLOT_EVENT},
    {JSON_ROOT, "index", JSON_NO_NODE, CLAW_SLOT_INDEX},
    {JSON_ROOT, "delta", ANTHROPIC_BLOCK, CLAW_SLOT_NONE},
    {JSON_ROOT, "content_block", ANTHROPIC_BLOCK, CLAW_SLOT_NONE},
    {JSON_ROOT, "message", ANTHROPIC_MESSAGE, CLAW_SLOT_MESSAGE},
    {JSON_ROOT, "usage", ANTHROPIC_USAGE, CLAW_SLOT_NONE},
    {ANTHROPIC_BLOCK, "type", JSON_NO_NODE, CLAW_SLOT_TYPE},
    {ANTHROPIC_BLOCK, "text", JSON_NO_NODE, CLAW_SLOT_TEXT},
    {ANTHROPIC_BLOCK, "thinking", JSON_NO_NODE, CLAW_SLOT_TEXT},
    {ANTHROPIC_BLOCK, "partial_json", JSON_NO_NODE, CLAW_SLOT_ARGUMENTS},
    {ANTHROPIC_BLOCK, "input", JSON_NO_NODE, CLAW_SLOT_ARGUMENTS},
    {ANTHROPIC_BLOCK, "signature", JSON_NO_NODE, CLAW_SLOT_SIGNATURE},
    {ANTHROPIC_BLOCK, "data", JSON_NO_NODE, CLAW_SLOT_DATA},
    {ANTHROPIC_BLOCK, "id", JSON_NO_NODE, CLAW_SLOT_ID},
    {ANTHROPIC_BLOCK, "name", JSON_NO_NODE, CLAW_SLOT_NAME},
    {ANTHROPIC_BLOCK, "stop_reason", JSON_NO_NODE, CLAW_SLOT_STOP},
    {ANTHROPIC_MESSAGE, "usage", ANTHROPIC_USAGE, CLAW_SLOT_NONE},
    {ANTHROPIC_USAGE, "input_tokens", JSON_NO_NODE, CLAW_SLOT_INPUT_TOKENS},
    {ANTHROPIC_USAGE, "cache_read_input_tokens", JSON_NO_NODE, CLAW_SLOT_CACHED_TOKENS},
    {ANTHROPIC_USAGE, "cache_creation_input_tokens", JSON_NO_NODE, CLAW_SLOT_CACHING_TOKENS},
    {ANTHROPIC_USAGE, "output_tokens", JSON_NO_NODE, CLAW_SLOT_OUTPUT_TOKENS},
    {0},
};

// Returns NULL for a block that is not ours, such as a call that the server runs itself.
static claw_reply_part_t *anthropic_part(claw_reply_t *reply) {
    const char *type = claw_reply_word(reply, CLAW_SLOT_TYPE);
    int32_t index = claw_reply_number(reply, CLAW_SLOT_INDEX, -1);
    if (strcmp(type, "text_delta") == 0 || strcmp(type, "text") == 0) {
        return claw_parts_continue(reply, CLAW_RECORD_TEXT);
    }
    if (strcmp(type, "thinking_delta") == 0 || strcmp(type, "signature_delta") == 0) {
        return claw_parts_find(reply, CLAW_RECORD_THINKING, index);
    }
    if (strcmp(type, "input_json_delta") == 0) {
        return claw_parts_find(reply, CLAW_RECORD_CALL, index);
    }
    if (strcmp(type, "thinking") == 0 || strcmp(type, "redacted_thinking") == 0) {
        return claw_parts_add(reply, CLAW_RECORD_THINKING, index);
    }
    if (strcmp(type, "tool_use") != 0) {
        return NULL;
    }
    if (reply->early == NULL && reply->held[CLAW_SLOT_ARGUMENTS].size == strlen("{}")) {
        reply->held[CLAW_SLOT_ARGUMENTS].size = 0; // It only stands in for the deltas to come.
    }
    return claw_parts_add(reply, CLAW_RECORD_CALL, index);
}

static void anthropic_close(claw_reply_t *reply, uint8_t node) {
    if (node == JSON_ROOT) {
        claw_parts_fill(reply, anthropic_part(reply));
        reply->ended = strcmp(claw_reply_word(reply, CLAW_SLOT_EVENT), "message_stop") == 0;
        claw_parts_clear(reply);
    }
}

static claw_reply_part_t *anthropic_owner(claw_reply_t *reply, const json_route_t *route) {
    (void)route;
    return anthropic_part(reply);
}

const claw_dialect_t claw_anthropic_dialect = {.routes = anthropic_routes,
                                               .proof = ANTHROPIC_MESSAGE,
                                               .has_end_marker = true,
                                               .close = anthropic_close,
                                               .owner = anthropic_owner};
