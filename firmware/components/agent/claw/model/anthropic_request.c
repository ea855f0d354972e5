// Requests of Anthropic's Messages API.
#include <string.h>

#include "plan.h"
#include "request.h"

// Asks for all up to the open block to be cached. The mark moves on with each request, and binds no thinking.
static void anthropic_mark(claw_staging_t *staging) {
    staging->summing = false;
    json_begin_object(&staging->json, "cache_control");
    json_put_string(&staging->json, "type", "ephemeral");
    json_end_object(&staging->json);
    staging->summing = true;
}

static void anthropic_begin(claw_staging_t *staging) {
    json_put_string(&staging->json, "model", staging->target->model);
    json_put_bool(&staging->json, "stream", true);
    claw_stage_tools(staging, "tools", CLAW_TOOLS_BARE, "input_schema");
    json_begin_array(&staging->json, "system");
    json_begin_object(&staging->json, NULL);
    json_put_string(&staging->json, "type", "text");
    claw_stage_prompt(staging, "text");
    anthropic_mark(staging);
    json_end_object(&staging->json);
    json_end_array(&staging->json);
    json_begin_array(&staging->json, "messages");
}

// Results share the user's role, so words that follow them join their message.
static void anthropic_begin_block(claw_staging_t *staging, claw_role_t role, const char *type) {
    claw_stage_begin_item(staging, role, role == CLAW_ROLE_USER ? "user" : "assistant", "content");
    json_put_string(&staging->json, "type", type);
}

static void anthropic_end_block(claw_staging_t *staging) {
    if (staging->last) {
        anthropic_mark(staging);
    }
    json_end_object(&staging->json);
}

// Newer models refuse thinking once anything before it has changed, such as the memories in the prompt or the oldest
// exchange. All such blocks may be left out.
static void anthropic_thinking(claw_staging_t *staging, const claw_record_t *part) {
    if (!claw_stage_owns(staging, part) || part->prefix != staging->reply_prefix ||
        part->data.size + part->signature.size == 0) {
        return;
    }
    staging->turn_has_thinking |= !staging->turn_has_reply;
    if (part->data.size > 0) {
        anthropic_begin_block(staging, CLAW_ROLE_MODEL, "redacted_thinking");
        claw_stage_string(staging, "data", part->data);
    } else {
        anthropic_begin_block(staging, CLAW_ROLE_MODEL, "thinking");
        claw_stage_string(staging, "thinking", part->text);
        claw_stage_string(staging, "signature", part->signature);
    }
    json_end_object(&staging->json);
}

static void anthropic_call(claw_staging_t *staging, const claw_record_t *call) {
    char id[CLAW_NAME_BYTES];
    claw_stage_id(staging, call, id);
    anthropic_begin_block(staging, CLAW_ROLE_MODEL, "tool_use");
    json_put_string(&staging->json, "id", id);
    claw_stage_string(staging, "name", call->name);
    claw_stage_decode(staging, call->arguments, json_begin_raw(&staging->json, "input"));
    json_end_object(&staging->json);
}

static void anthropic_result(claw_staging_t *staging, const claw_record_t *result) {
    char id[CLAW_NAME_BYTES];
    claw_stage_id(staging, result, id);
    anthropic_begin_block(staging, CLAW_ROLE_USER, "tool_result");
    json_put_string(&staging->json, "tool_use_id", id);
    claw_stage_said(staging, "content", result);
    if (result->error) {
        json_put_bool(&staging->json, "is_error", true);
    }
    anthropic_end_block(staging);
}

static void anthropic_text(claw_staging_t *staging, claw_role_t role, const claw_record_t *record) {
    anthropic_begin_block(staging, role, "text");
    claw_stage_said(staging, "text", record);
    anthropic_end_block(staging);
}

static void anthropic_record(claw_staging_t *staging, const claw_record_t *record) {
    if (record->type == CLAW_RECORD_USER) {
        // Words that share a message with results carry on the model's turn. Others start a new one.
        if (staging->role != CLAW_ROLE_USER) {
            staging->turn_has_reply = staging->turn_has_thinking = false;
        }
        anthropic_text(staging, CLAW_ROLE_USER, record);
    } else if (record->type == CLAW_RECORD_TEXT && !claw_stage_is_blank(staging, record->text)) {
        anthropic_text(staging, CLAW_ROLE_MODEL, record);
    } else if (record->type == CLAW_RECORD_THINKING) {
        anthropic_thinking(staging, record);
    } else if (record->type == CLAW_RECORD_CALL) {
        anthropic_call(staging, record);
    } else if (record->type == CLAW_RECORD_RESULT) {
        anthropic_result(staging, record);
    } else if (record->type == CLAW_RECORD_END) {
        staging->turn_has_reply = true;
    }
}

static const char *anthropic_thinking_type(const claw_staging_t *staging) {
    const claw_plan_t *plan = staging->plan;
    if (plan->thinking == CLAW_THINKING_OFF) {
        return plan->thinker == CLAW_THINKS_BETWEEN_TOOLS ? "between_tools" : "disabled";
    }
    if (plan->thinker != CLAW_THINKS_BY_BUDGET) {
        return "adaptive";
    }
    // A budget is refused in a turn that began without thinking, as one does that another model started.
    return staging->turn_has_reply && !staging->turn_has_thinking ? "disabled" : "enabled";
}

static void anthropic_end(claw_staging_t *staging) {
    json_writer_t *json = &staging->json;
    if (staging->plan->thinking != CLAW_THINKING_AUTO) {
        const char *type = anthropic_thinking_type(staging);
        json_begin_object(json, "thinking");
        json_put_string(json, "type", type);
        if (strcmp(type, "enabled") == 0) {
            json_put_number(json, "budget_tokens", staging->plan->thinking_tokens);
        }
        json_end_object(json);
        if (strcmp(type, "adaptive") == 0) {
            json_begin_object(json, "output_config");
            json_put_string(json, "effort", claw_thinking_name(staging->plan->thinking));
            json_end_object(json);
        }
    }
    claw_stage_limit(staging, "max_tokens");
}

const claw_api_t claw_anthropic_api = {
    .dialect = &claw_anthropic_dialect,
    .key_header = "x-api-key",
    .key_prefix = "",
    .version = {"anthropic-version", "2023-06-01"},
    .roomy = true,
    .binds_thinking = true,
    .counts_cache_apart = true,
    .begin = anthropic_begin,
    .record = anthropic_record,
    .leave = claw_stage_leave_list,
    .end = anthropic_end,
};
