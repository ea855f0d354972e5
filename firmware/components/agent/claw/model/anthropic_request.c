// Requests of Anthropic's Messages API.
#include "catalogue.h"
#include "reply.h"
#include "request.h"

static void anthropic_begin(claw_staging_t *staging) {
    json_put_string(&staging->json, "model", staging->target->model);
    json_put_bool(&staging->json, "stream", true);
    claw_stage_prompt(staging, "system");
    claw_stage_tools(staging, "tools", NULL, "input_schema");
    json_begin_array(&staging->json, "messages");
}

// Results share the user's role, so words that follow them join their message.
static void anthropic_begin_block(claw_staging_t *staging, claw_role_t role, const char *type) {
    claw_stage_begin_item(staging, role, role == CLAW_ROLE_USER ? "user" : "assistant", "content");
    json_put_string(&staging->json, "type", type);
}

static void anthropic_thinking(claw_staging_t *staging, const claw_record_t *part) {
    if (!claw_stage_owns(staging, part) || part->data.size + part->signature.size == 0) {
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
    json_end_object(&staging->json);
}

static void anthropic_text(claw_staging_t *staging, claw_role_t role, const claw_record_t *record) {
    anthropic_begin_block(staging, role, "text");
    claw_stage_said(staging, "text", record);
    json_end_object(&staging->json);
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

// Returns the tokens that thinking takes on top of the answer's.
static int32_t anthropic_ask_for_thinking(claw_staging_t *staging, claw_thinking_t thinking) {
    json_writer_t *json = &staging->json;
    bool budget = claw_catalogue_wants_budget(staging->claw, staging->target);
    // A budget is refused in a turn that began without thinking, as one does that another model started.
    bool off = thinking == CLAW_THINKING_OFF || (budget && staging->turn_has_reply && !staging->turn_has_thinking);
    json_begin_object(json, "thinking");
    json_put_string(json, "type", off ? "disabled" : budget ? "enabled" : "adaptive");
    if (!off && budget) {
        json_put_number(json, "budget_tokens", claw_stage_budget(thinking));
    }
    json_end_object(json);
    if (!off && !budget) {
        json_begin_object(json, "output_config");
        json_put_string(json, "effort", claw_thinking_name(thinking));
        json_end_object(json);
    }
    return off ? 0 : claw_stage_budget(thinking);
}

static void anthropic_end(claw_staging_t *staging) {
    claw_thinking_t thinking = claw_thinking(staging->claw);
    int32_t more = thinking == CLAW_THINKING_AUTO ? 0 : anthropic_ask_for_thinking(staging, thinking);
    json_put_number(&staging->json, "max_tokens", claw_config_number(staging->claw, "max_tokens") + more);
}

const claw_api_t claw_anthropic_api = {
    .dialect = &claw_anthropic_dialect,
    .key_header = "x-api-key",
    .key_prefix = "",
    .version = {"anthropic-version", "2023-06-01"},
    .begin = anthropic_begin,
    .record = anthropic_record,
    .leave = claw_stage_leave_list,
    .end = anthropic_end,
};
