// Replies of Gemini's streamGenerateContent. Each event holds whole parts, and nothing marks the end but the body's.
#include "dialect.h"

enum {
    GEMINI_CANDIDATES = CLAW_NODE_OWN,
    GEMINI_CANDIDATE,
    GEMINI_CONTENT,
    GEMINI_PARTS,
    GEMINI_PART,
    GEMINI_CALL,
    GEMINI_FEEDBACK,
    GEMINI_USAGE,
};

static const json_route_t gemini_routes[] = {
    {JSON_ROOT, "candidates", GEMINI_CANDIDATES, CLAW_SLOT_NONE},
    {JSON_ROOT, "usageMetadata", GEMINI_USAGE, CLAW_SLOT_NONE},
    {JSON_ROOT, "promptFeedback", GEMINI_FEEDBACK, CLAW_SLOT_NONE},
    {GEMINI_CANDIDATES, "", GEMINI_CANDIDATE, CLAW_SLOT_NONE},
    {GEMINI_CANDIDATE, "content", GEMINI_CONTENT, CLAW_SLOT_NONE},
    {GEMINI_CANDIDATE, "finishReason", JSON_NO_NODE, CLAW_SLOT_STOP},
    {GEMINI_CONTENT, "parts", GEMINI_PARTS, CLAW_SLOT_NONE},
    {GEMINI_PARTS, "", GEMINI_PART, CLAW_SLOT_NONE},
    {GEMINI_PART, "text", JSON_NO_NODE, CLAW_SLOT_TEXT},
    {GEMINI_PART, "thought", JSON_NO_NODE, CLAW_SLOT_TYPE},
    {GEMINI_PART, "thoughtSignature", JSON_NO_NODE, CLAW_SLOT_SIGNATURE},
    {GEMINI_PART, "functionCall", GEMINI_CALL, CLAW_SLOT_NONE},
    {GEMINI_CALL, "name", JSON_NO_NODE, CLAW_SLOT_NAME},
    {GEMINI_CALL, "args", JSON_NO_NODE, CLAW_SLOT_ARGUMENTS},
    {GEMINI_CALL, "id", JSON_NO_NODE, CLAW_SLOT_ID},
    {GEMINI_FEEDBACK, "blockReason", JSON_NO_NODE, CLAW_SLOT_STOP},
    {GEMINI_USAGE, "promptTokenCount", JSON_NO_NODE, CLAW_SLOT_INPUT_TOKENS},
    {GEMINI_USAGE, "cachedContentTokenCount", JSON_NO_NODE, CLAW_SLOT_CACHED_TOKENS},
    {GEMINI_USAGE, "candidatesTokenCount", JSON_NO_NODE, CLAW_SLOT_OUTPUT_TOKENS},
    {GEMINI_USAGE, "thoughtsTokenCount", JSON_NO_NODE, CLAW_SLOT_THOUGHT_TOKENS},
    {0},
};

static void gemini_close(claw_reply_t *reply, uint8_t node) {
    if (node != GEMINI_PART) {
        return;
    }
    bool thought = claw_reply_word(reply, CLAW_SLOT_TYPE)[0] != '\0';
    claw_record_type_t type = thought ? CLAW_RECORD_THINKING : CLAW_RECORD_TEXT;
    if (claw_reply_word(reply, CLAW_SLOT_NAME)[0] != '\0') {
        claw_parts_fill(reply, claw_parts_add(reply, CLAW_RECORD_CALL, -1));
    } else if (reply->held[CLAW_SLOT_SIGNATURE].size > 0) {
        // A signature goes back on the very part that it came with, so that part is joined to no other.
        claw_parts_fill(reply, claw_parts_add(reply, type, -1));
    } else if (reply->held[CLAW_SLOT_TEXT].size > 0) {
        claw_parts_fill(reply, claw_parts_continue(reply, type));
    }
    claw_parts_clear(reply);
}

// A long text must wait, since only the part's end says whether it may be shown.
static claw_reply_part_t *gemini_owner(claw_reply_t *reply, const json_route_t *route) {
    bool is_call = route->slot == CLAW_SLOT_ARGUMENTS || claw_reply_word(reply, CLAW_SLOT_NAME)[0] != '\0';
    return route->slot == CLAW_SLOT_TEXT ? NULL
                                         : claw_parts_add(reply, is_call ? CLAW_RECORD_CALL : CLAW_RECORD_TEXT, -1);
}

const claw_dialect_t claw_gemini_dialect = {
    .routes = gemini_routes, .proof = GEMINI_CANDIDATES, .close = gemini_close, .owner = gemini_owner};
