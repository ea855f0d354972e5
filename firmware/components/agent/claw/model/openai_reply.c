// Replies of OpenAI's Chat Completions API, with what its compatibles add, and of Ollama's own API.
#include <string.h>

#include "crc.h"
#include "dialect.h"
#include "spool.h"

enum {
    OPENAI_CHOICES = CLAW_NODE_OWN,
    OPENAI_CHOICE,
    OPENAI_DELTA,
    OPENAI_CONTENT,
    OPENAI_REASONING,
    OPENAI_REASONING_CONTENT,
    OPENAI_DETAILS,
    OPENAI_DETAIL,
    OPENAI_CALLS,
    OPENAI_CALL,
    OPENAI_FUNCTION,
    OPENAI_EXTRA,
    OPENAI_USAGE,
    OLLAMA_THINKING,
    OLLAMA_CALL,
    OLLAMA_DONE,
};

static const json_route_t openai_routes[] = {
    {JSON_ROOT, "choices", OPENAI_CHOICES, CLAW_SLOT_NONE},
    {JSON_ROOT, "usage", OPENAI_USAGE, CLAW_SLOT_NONE},
    {OPENAI_CHOICES, "", OPENAI_CHOICE, CLAW_SLOT_NONE},
    {OPENAI_CHOICE, "delta", OPENAI_DELTA, CLAW_SLOT_NONE},
    {OPENAI_CHOICE, "finish_reason", JSON_NO_NODE, CLAW_SLOT_STOP},
    {OPENAI_CHOICE, "error", CLAW_NODE_ERROR, CLAW_SLOT_MESSAGE},
    {OPENAI_DELTA, "content", OPENAI_CONTENT, CLAW_SLOT_TEXT},
    {OPENAI_DELTA, "refusal", OPENAI_CONTENT, CLAW_SLOT_TEXT},
    {OPENAI_DELTA, "reasoning", OPENAI_REASONING, CLAW_SLOT_TEXT},
    {OPENAI_DELTA, "reasoning_content", OPENAI_REASONING_CONTENT, CLAW_SLOT_TEXT},
    {OPENAI_DELTA, "reasoning_details", OPENAI_DETAILS, CLAW_SLOT_NONE},
    {OPENAI_DELTA, "tool_calls", OPENAI_CALLS, CLAW_SLOT_NONE},
    {OPENAI_DETAILS, "", OPENAI_DETAIL, CLAW_SLOT_NONE},
    {OPENAI_DETAIL, "type", JSON_NO_NODE, CLAW_SLOT_NAME},
    {OPENAI_DETAIL, "text", JSON_NO_NODE, CLAW_SLOT_TEXT},
    {OPENAI_DETAIL, "summary", JSON_NO_NODE, CLAW_SLOT_TEXT},
    {OPENAI_DETAIL, "signature", JSON_NO_NODE, CLAW_SLOT_SIGNATURE},
    {OPENAI_DETAIL, "data", JSON_NO_NODE, CLAW_SLOT_DATA},
    {OPENAI_DETAIL, "id", JSON_NO_NODE, CLAW_SLOT_ID},
    {OPENAI_DETAIL, "format", JSON_NO_NODE, CLAW_SLOT_FORMAT},
    {OPENAI_DETAIL, "index", JSON_NO_NODE, CLAW_SLOT_INDEX},
    {OPENAI_CALLS, "", OPENAI_CALL, CLAW_SLOT_NONE},
    {OPENAI_CALL, "index", JSON_NO_NODE, CLAW_SLOT_INDEX},
    {OPENAI_CALL, "id", JSON_NO_NODE, CLAW_SLOT_ID},
    {OPENAI_CALL, "function", OPENAI_FUNCTION, CLAW_SLOT_NONE},
    {OPENAI_CALL, "extra_content", OPENAI_EXTRA, CLAW_SLOT_NONE},
    {OPENAI_FUNCTION, "name", JSON_NO_NODE, CLAW_SLOT_NAME},
    {OPENAI_FUNCTION, "arguments", JSON_NO_NODE, CLAW_SLOT_ARGUMENTS},
    {OPENAI_EXTRA, "google", OPENAI_EXTRA, CLAW_SLOT_NONE},
    {OPENAI_EXTRA, "thought_signature", JSON_NO_NODE, CLAW_SLOT_SIGNATURE},
    {OPENAI_USAGE, "prompt_tokens", JSON_NO_NODE, CLAW_SLOT_INPUT_TOKENS},
    {OPENAI_USAGE, "prompt_tokens_details", OPENAI_USAGE, CLAW_SLOT_NONE},
    {OPENAI_USAGE, "cached_tokens", JSON_NO_NODE, CLAW_SLOT_CACHED_TOKENS},
    {OPENAI_USAGE, "completion_tokens", JSON_NO_NODE, CLAW_SLOT_OUTPUT_TOKENS},
    // A server that does not stream puts the same members under another name.
    {OPENAI_CHOICE, "message", OPENAI_DELTA, CLAW_SLOT_NONE},
    {0},
};

// Each line is a document, and each call comes whole.
static const json_route_t ollama_routes[] = {
    {JSON_ROOT, "message", OPENAI_DELTA, CLAW_SLOT_MESSAGE},
    {JSON_ROOT, "done", OLLAMA_DONE, CLAW_SLOT_EVENT},
    {JSON_ROOT, "done_reason", JSON_NO_NODE, CLAW_SLOT_STOP},
    {JSON_ROOT, "prompt_eval_count", JSON_NO_NODE, CLAW_SLOT_INPUT_TOKENS},
    {JSON_ROOT, "eval_count", JSON_NO_NODE, CLAW_SLOT_OUTPUT_TOKENS},
    {OPENAI_DELTA, "content", OPENAI_CONTENT, CLAW_SLOT_TEXT},
    {OPENAI_DELTA, "thinking", OLLAMA_THINKING, CLAW_SLOT_TEXT},
    {OPENAI_DELTA, "tool_calls", OPENAI_CALLS, CLAW_SLOT_NONE},
    {OPENAI_CALLS, "", OLLAMA_CALL, CLAW_SLOT_NONE},
    {OLLAMA_CALL, "id", JSON_NO_NODE, CLAW_SLOT_ID},
    {OLLAMA_CALL, "function", OPENAI_FUNCTION, CLAW_SLOT_NONE},
    {OPENAI_FUNCTION, "name", JSON_NO_NODE, CLAW_SLOT_NAME},
    {OPENAI_FUNCTION, "arguments", JSON_NO_NODE, CLAW_SLOT_ARGUMENTS},
    {0},
};

static uint32_t openai_mark(const char *word) {
    return crc32_update(CRC32_START, word, strlen(word));
}

// The text and each kind of plain thinking make one part, whose index is the negative of its node.
static claw_reply_part_t *openai_only_part(claw_reply_t *reply, claw_record_type_t type, uint8_t node) {
    claw_reply_part_t *part = claw_parts_find(reply, type, -node);
    return part != NULL ? part : claw_parts_add(reply, type, -node);
}

// Returns NULL for a copy. vLLM sends thinking under both names. OpenRouter sends it as details too, and once those
// come, the plain copy is marked as superseded and stays empty.
static claw_reply_part_t *openai_reasoning_part(claw_reply_t *reply, uint8_t node) {
    uint8_t twin = node == OPENAI_REASONING ? OPENAI_REASONING_CONTENT : OPENAI_REASONING;
    if (claw_parts_has(claw_parts_find(reply, CLAW_RECORD_THINKING, -twin), CLAW_SLOT_TEXT)) {
        return NULL;
    }
    claw_reply_part_t *part = openai_only_part(reply, CLAW_RECORD_THINKING, node);
    return part != NULL && part->mark == 0 ? part : NULL;
}

static void openai_take_reasoning(claw_reply_t *reply, uint8_t node, const char *member) {
    claw_reply_part_t *part = openai_reasoning_part(reply, node);
    claw_think_tags_settle(reply);
    if (part == NULL) {
        claw_spool_retract(&reply->bytes, reply->held[CLAW_SLOT_TEXT]);
        return;
    }
    utf8_copy(claw_reply_word(reply, CLAW_SLOT_NAME), sizeof reply->words[0], span_of(member));
    claw_parts_fill(reply, part);
}

static void openai_supersede_plain(claw_reply_t *reply) {
    claw_reply_part_t *plain = openai_only_part(reply, CLAW_RECORD_THINKING, OPENAI_REASONING);
    if (plain != NULL) {
        plain->mark = 1;
        plain->slots = 0;
    }
}

static void openai_take_detail(claw_reply_t *reply) {
    openai_supersede_plain(reply);
    claw_think_tags_settle(reply);
    int32_t index = claw_reply_number(reply, CLAW_SLOT_INDEX, 0);
    uint32_t mark = openai_mark(claw_reply_word(reply, CLAW_SLOT_NAME));
    claw_reply_part_t *part = claw_parts_find(reply, CLAW_RECORD_THINKING, index);
    if (part == NULL || part->mark != mark || claw_parts_has(part, CLAW_SLOT_DATA) ||
        claw_parts_has(part, CLAW_SLOT_SIGNATURE)) {
        bool empty = reply->held[CLAW_SLOT_TEXT].size + reply->held[CLAW_SLOT_SIGNATURE].size == 0 &&
                     reply->held[CLAW_SLOT_DATA].size == 0;
        part = empty ? NULL : claw_parts_add(reply, CLAW_RECORD_THINKING, index);
    }
    if (part != NULL) {
        part->mark = mark;
        claw_parts_fill(reply, part);
    }
}

// Some servers give no index, or give every call the same, so a new id means a new call. With neither, a name does.
static claw_reply_part_t *openai_call_part(claw_reply_t *reply) {
    const char *id = claw_reply_word(reply, CLAW_SLOT_ID);
    uint32_t mark = openai_mark(id);
    int32_t index = claw_reply_number(reply, CLAW_SLOT_INDEX, -1);
    claw_reply_part_t *part = claw_parts_find(reply, CLAW_RECORD_CALL, index);
    bool another = id[0] != '\0' ? claw_parts_has(part, CLAW_SLOT_ID) && part->mark != mark
                                 : index < 0 && claw_reply_word(reply, CLAW_SLOT_NAME)[0] != '\0';
    if (part == NULL || another) {
        part = claw_parts_add(reply, CLAW_RECORD_CALL, index);
    }
    if (part != NULL && id[0] != '\0') {
        part->mark = mark;
    }
    return part;
}

static void openai_close(claw_reply_t *reply, uint8_t node) {
    switch (node) {
    case OPENAI_CONTENT:
        claw_parts_fill(reply, openai_only_part(reply, CLAW_RECORD_TEXT, node));
        break;
    case OPENAI_REASONING:
        openai_take_reasoning(reply, node, "reasoning");
        break;
    case OPENAI_REASONING_CONTENT:
        openai_take_reasoning(reply, node, "reasoning_content");
        break;
    case OPENAI_DETAIL:
        openai_take_detail(reply);
        break;
    case OPENAI_CALL:
        claw_parts_fill(reply, openai_call_part(reply));
        break;
    case OLLAMA_THINKING:
        openai_take_reasoning(reply, node, "thinking");
        break;
    case OLLAMA_CALL:
        claw_parts_fill(reply, claw_parts_add(reply, CLAW_RECORD_CALL, -1));
        break;
    case OLLAMA_DONE:
        reply->ending = true;
        break;
    default:
        return;
    }
    claw_parts_clear(reply);
}

// A signature ends the detail that came last, and data is a detail by itself.
static claw_reply_part_t *openai_detail_owner(claw_reply_t *reply, claw_slot_t slot) {
    openai_supersede_plain(reply);
    claw_reply_part_t *newest = &reply->parts[reply->part_count - 1];
    bool goes_on = slot == CLAW_SLOT_SIGNATURE && newest->type == CLAW_RECORD_THINKING && newest->index >= 0 &&
                   !claw_parts_has(newest, CLAW_SLOT_SIGNATURE) && !claw_parts_has(newest, CLAW_SLOT_DATA);
    return goes_on ? newest : slot == CLAW_SLOT_DATA ? claw_parts_add(reply, CLAW_RECORD_THINKING, 0) : NULL;
}

static claw_reply_part_t *openai_owner(claw_reply_t *reply, const json_route_t *route) {
    if (route->node == OPENAI_CONTENT) {
        return openai_only_part(reply, CLAW_RECORD_TEXT, route->node);
    }
    if (route->node != JSON_NO_NODE) {
        return openai_reasoning_part(reply, route->node);
    }
    if (route->parent == OPENAI_DETAIL) {
        return openai_detail_owner(reply, (claw_slot_t)route->slot);
    }
    if (reply->dialect == &claw_ollama_dialect || !claw_parts_have_call(reply)) {
        return claw_parts_add(reply, CLAW_RECORD_CALL, -1);
    }
    return claw_reply_number(reply, CLAW_SLOT_INDEX, -1) >= 0 && claw_reply_word(reply, CLAW_SLOT_ID)[0] != '\0'
               ? openai_call_part(reply)
               : NULL;
}

const claw_dialect_t claw_openai_dialect = {.routes = openai_routes,
                                            .proof = OPENAI_CHOICES,
                                            .tagged_text = OPENAI_CONTENT,
                                            .has_end_marker = true,
                                            .close = openai_close,
                                            .owner = openai_owner};

const claw_dialect_t claw_ollama_dialect = {.routes = ollama_routes,
                                            .proof = OPENAI_DELTA,
                                            .tagged_text = OPENAI_CONTENT,
                                            .has_end_marker = true,
                                            .close = openai_close,
                                            .owner = openai_owner};
