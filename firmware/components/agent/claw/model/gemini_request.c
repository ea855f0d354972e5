// Requests of Gemini's streamGenerateContent.
#include "plan.h"
#include "request.h"

static void gemini_begin(claw_staging_t *staging) {
    json_writer_t *json = &staging->json;
    json_begin_object(json, "systemInstruction");
    json_begin_array(json, "parts");
    json_begin_object(json, NULL);
    claw_stage_prompt(staging, "text");
    json_end_object(json);
    json_end_array(json);
    json_end_object(json);

    json_begin_array(json, "tools");
    json_begin_object(json, NULL);
    // The member "parameters" would take only part of JSON Schema.
    claw_stage_tools(staging, "functionDeclarations", CLAW_TOOLS_BARE, "parametersJsonSchema");
    json_end_object(json);
    json_end_array(json);
    json_begin_array(json, "contents");
}

static void gemini_call(claw_staging_t *staging, const claw_record_t *record, const char *key) {
    char id[CLAW_NAME_BYTES];
    json_begin_object(&staging->json, key);
    if (claw_stage_id(staging, record, id)) {
        json_put_string(&staging->json, "id", id);
    }
    claw_stage_string(staging, "name", record->name);
    if (record->type == CLAW_RECORD_CALL) {
        claw_stage_decode(staging, record->arguments, json_begin_raw(&staging->json, "args"));
    } else {
        json_begin_object(&staging->json, "response");
        claw_stage_said(staging, record->error ? "error" : "output", record);
        json_end_object(&staging->json);
    }
    json_end_object(&staging->json);
}

static void gemini_reply_part(claw_staging_t *staging, const claw_record_t *part) {
    bool is_call = part->type == CLAW_RECORD_CALL;
    bool is_signed = part->signature.size > 0 && claw_stage_owns(staging, part);
    if (!is_call && !is_signed && (part->type == CLAW_RECORD_THINKING || part->text.size == 0)) {
        return;
    }
    claw_stage_begin_item(staging, CLAW_ROLE_MODEL, "model", "parts");
    if (is_call) {
        gemini_call(staging, part, "functionCall");
    } else {
        claw_stage_string(staging, "text", part->text);
    }
    if (part->type == CLAW_RECORD_THINKING) {
        json_put_bool(&staging->json, "thought", true);
    }
    if (is_signed) {
        claw_stage_string(staging, "thoughtSignature", part->signature);
    } else if (is_call && !staging->reply_has_call) {
        // A reply's first call must be signed, and this is the documented stand-in for a call made elsewhere.
        json_put_string(&staging->json, "thoughtSignature", "skip_thought_signature_validator");
    }
    staging->reply_has_call |= is_call;
    json_end_object(&staging->json);
}

static void gemini_record(claw_staging_t *staging, const claw_record_t *record) {
    if (record->type == CLAW_RECORD_USER) {
        claw_stage_begin_item(staging, CLAW_ROLE_USER, "user", "parts");
        claw_stage_said(staging, "text", record);
        json_end_object(&staging->json);
    } else if (record->type == CLAW_RECORD_RESULT) {
        claw_stage_begin_item(staging, CLAW_ROLE_RESULTS, "user", "parts");
        gemini_call(staging, record, "functionResponse");
        json_end_object(&staging->json);
    } else if (record->type == CLAW_RECORD_END) {
        staging->reply_has_call = false;
    } else {
        gemini_reply_part(staging, record);
    }
}

static void gemini_end(claw_staging_t *staging) {
    json_writer_t *json = &staging->json;
    const claw_plan_t *plan = staging->plan;
    json_begin_object(json, "generationConfig");
    claw_stage_limit(staging, "maxOutputTokens");
    if (plan->thinking != CLAW_THINKING_AUTO) {
        json_begin_object(json, "thinkingConfig");
        if (plan->thinker == CLAW_THINKS_BY_BUDGET) {
            json_put_number(json, "thinkingBudget", plan->thinking_tokens);
        } else {
            bool off = plan->thinking == CLAW_THINKING_OFF;
            json_put_string(json, "thinkingLevel", off ? "minimal" : claw_thinking_name(plan->thinking));
        }
        json_end_object(json);
    }
    json_end_object(json);
}

const claw_api_t claw_gemini_api = {
    .dialect = &claw_gemini_dialect,
    .key_header = "x-goog-api-key",
    .key_prefix = "",
    .roomy = true,
    .begin = gemini_begin,
    .record = gemini_record,
    .leave = claw_stage_leave_list,
    .end = gemini_end,
};
