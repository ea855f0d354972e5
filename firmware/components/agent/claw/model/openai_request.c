// Requests of OpenAI's Chat Completions API, of its compatibles, and of Ollama's own API, which differs little.
#include <string.h>

#include "plan.h"
#include "request.h"

static bool is_ollama(const claw_staging_t *staging) {
    return staging->target->api == &claw_ollama_api;
}

static void openai_begin_message(claw_staging_t *staging, const char *role) {
    json_begin_object(&staging->json, NULL);
    json_put_string(&staging->json, "role", role);
}

static void openai_begin(claw_staging_t *staging) {
    json_writer_t *json = &staging->json;
    json_put_string(json, "model", staging->target->model);
    json_put_bool(json, "stream", true);
    if (!is_ollama(staging)) {
        json_begin_object(json, "stream_options");
        json_put_bool(json, "include_usage", true);
        json_end_object(json);
    }
    claw_stage_tools(staging, "tools", CLAW_TOOLS_NESTED, "parameters");
    json_begin_array(json, "messages");
    openai_begin_message(staging, "system");
    claw_stage_prompt(staging, "content");
    json_end_object(json);
}

// Only the user's message stays open. Some chat templates refuse two of them running, so a second joins the first.
static void openai_user(claw_staging_t *staging, const claw_record_t *record) {
    if (claw_stage_enter(staging, CLAW_ROLE_USER)) {
        openai_begin_message(staging, "user");
        staging->words = json_begin_string(&staging->json, "content");
    } else {
        sink_put(staging->words, span_of("\n\n"));
    }
    claw_stage_decode_said(staging, record, staging->words);
}

static void openai_leave(claw_staging_t *staging) {
    json_end_string(&staging->json);
    json_end_object(&staging->json);
}

static void openai_content(claw_staging_t *staging) {
    claw_record_t part;
    sink_t content = {0};
    for (uint32_t at = staging->reply_offset; claw_stage_next_part(staging, &at, &part);) {
        if (part.type == CLAW_RECORD_TEXT && part.text.size > 0) {
            content = content.write != NULL ? content : json_begin_string(&staging->json, "content");
            claw_stage_decode(staging, part.text, content);
        }
    }
    if (content.write != NULL) {
        json_end_string(&staging->json);
    } else {
        sink_put(json_begin_raw(&staging->json, "content"), span_of("null"));
    }
}

static void openai_optional(claw_staging_t *staging, const char *key, claw_extent_t text) {
    if (text.size > 0) {
        claw_stage_string(staging, key, text);
    }
}

static void openai_detail(claw_staging_t *staging, const claw_record_t *part, const char *type) {
    json_begin_object(&staging->json, NULL);
    json_put_string(&staging->json, "type", type);
    if (part->data.size == 0) {
        claw_stage_string(staging, strcmp(type, "reasoning.summary") == 0 ? "summary" : "text", part->text);
    }
    openai_optional(staging, "signature", part->signature);
    openai_optional(staging, "data", part->data);
    openai_optional(staging, "id", part->id);
    openai_optional(staging, "format", part->format);
    json_put_number(&staging->json, "index", part->index);
    json_end_object(&staging->json);
}

// Thinking goes back as it came. Its name is that of its member of the message, or else its type among the details.
// Returns whether there were details, which the other is a copy of.
static bool openai_thinking(claw_staging_t *staging, bool details) {
    claw_record_t part;
    bool listing = false;
    sink_t member = {0};
    for (uint32_t at = staging->reply_offset; claw_stage_next_part(staging, &at, &part);) {
        if (part.type != CLAW_RECORD_THINKING || !claw_stage_owns(staging, &part)) {
            continue;
        }
        char name[CLAW_NAME_BYTES];
        text_buffer_t buffer = text_buffer(name, sizeof name);
        claw_stage_decode(staging, part.name, text_buffer_sink(&buffer));
        bool plain = span_is_among(span_of(name), "reasoning, reasoning_content, thinking");
        if (plain && !details) {
            member = member.write != NULL ? member : json_begin_string(&staging->json, name);
            claw_stage_decode(staging, part.text, member);
        } else if (!plain && details) {
            if (!listing) {
                json_begin_array(&staging->json, "reasoning_details");
            }
            listing = true;
            openai_detail(staging, &part, name);
        }
    }
    if (member.write != NULL) {
        json_end_string(&staging->json);
    }
    if (listing) {
        json_end_array(&staging->json);
    }
    return listing;
}

static void openai_call(claw_staging_t *staging, const claw_record_t *call) {
    json_writer_t *json = &staging->json;
    char id[CLAW_NAME_BYTES];
    claw_stage_id(staging, call, id);
    json_begin_object(json, NULL);
    json_put_string(json, "id", id);
    json_put_string(json, "type", "function");
    json_begin_object(json, "function");
    claw_stage_string(staging, "name", call->name);
    if (is_ollama(staging)) {
        claw_stage_decode(staging, call->arguments, json_begin_raw(json, "arguments"));
    } else {
        claw_stage_string(staging, "arguments", call->arguments);
    }
    json_end_object(json);
    if (call->signature.size > 0 && claw_stage_owns(staging, call)) {
        json_begin_object(json, "extra_content");
        json_begin_object(json, "google");
        claw_stage_string(staging, "thought_signature", call->signature);
        json_end_object(json);
        json_end_object(json);
    }
    json_end_object(json);
}

static void openai_calls(claw_staging_t *staging) {
    claw_record_t part;
    uint32_t before = staging->calls;
    for (uint32_t at = staging->reply_offset; claw_stage_next_part(staging, &at, &part);) {
        if (part.type == CLAW_RECORD_CALL) {
            if (staging->calls == before) {
                json_begin_array(&staging->json, "tool_calls");
            }
            openai_call(staging, &part);
        }
    }
    if (staging->calls > before) {
        json_end_array(&staging->json);
    }
}

// The message sorts a reply's parts by type, so it is written at the reply's end, in one pass for each.
static void openai_reply(claw_staging_t *staging) {
    claw_stage_enter(staging, CLAW_ROLE_NONE);
    openai_begin_message(staging, "assistant");
    openai_content(staging);
    // Ollama's context is sized by the budget, which does not count thinking.
    if (!is_ollama(staging) || claw_stage_in_turn(staging)) {
        if (!openai_thinking(staging, true)) {
            openai_thinking(staging, false);
        }
    }
    openai_calls(staging);
    json_end_object(&staging->json);
}

static void openai_result(claw_staging_t *staging, const claw_record_t *result) {
    char id[CLAW_NAME_BYTES];
    claw_stage_id(staging, result, id);
    openai_begin_message(staging, "tool");
    json_put_string(&staging->json, "tool_call_id", id);
    if (is_ollama(staging)) {
        claw_stage_string(staging, "tool_name", result->name);
    }
    claw_stage_said(staging, "content", result);
    json_end_object(&staging->json);
}

static void openai_record(claw_staging_t *staging, const claw_record_t *record) {
    if (record->type == CLAW_RECORD_USER) {
        openai_user(staging, record);
    } else if (record->type == CLAW_RECORD_END) {
        openai_reply(staging);
    } else if (record->type == CLAW_RECORD_RESULT) {
        openai_result(staging, record);
    }
}

static void openai_end(claw_staging_t *staging) {
    json_writer_t *json = &staging->json;
    const claw_backend_t *backend = staging->target->backend;
    const char *effort = claw_stage_effort(staging);
    claw_stage_limit(staging, backend->limit);
    if (effort == NULL) {
        return;
    }
    if (backend->nests_reasoning) {
        json_begin_object(json, "reasoning");
        json_put_string(json, "effort", effort);
        json_end_object(json);
    } else {
        json_put_string(json, "reasoning_effort", effort);
    }
}

const claw_api_t claw_openai_api = {
    .dialect = &claw_openai_dialect,
    .key_header = "Authorization",
    .key_prefix = "Bearer ",
    .begin = openai_begin,
    .record = openai_record,
    .leave = openai_leave,
    .end = openai_end,
};

// Left to itself Ollama may have a context of 4,096 tokens, and drops the oldest messages with no error. Another size
// reloads the model, so the size follows the settings and not the request.
static void ollama_end(claw_staging_t *staging) {
    enum { PROMPT_BYTES = 12288, BYTES_PER_TOKEN = 3 };
    json_writer_t *json = &staging->json;
    const claw_plan_t *plan = staging->plan;
    int32_t input = (PROMPT_BYTES + claw_config_number(staging->claw, "context_budget")) / BYTES_PER_TOKEN;
    json_put_bool(json, "truncate", false);
    json_put_bool(json, "shift", false);
    json_begin_object(json, "options");
    json_put_number(json, "num_ctx", input + plan->answer_tokens + plan->thinking_tokens);
    claw_stage_limit(staging, "num_predict");
    json_end_object(json);
    if (plan->thinking == CLAW_THINKING_OFF) {
        json_put_bool(json, "think", false);
    } else if (plan->thinking != CLAW_THINKING_AUTO) {
        json_put_string(json, "think", claw_thinking_name(plan->thinking));
    }
}

const claw_api_t claw_ollama_api = {
    .dialect = &claw_ollama_dialect,
    .key_header = "Authorization",
    .key_prefix = "Bearer ",
    .begin = openai_begin,
    .record = openai_record,
    .leave = openai_leave,
    .end = ollama_end,
};
