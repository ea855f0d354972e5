// Requests of OpenAI's Responses API, the only one on which its newer models both reason and call tools. The server
// keeps nothing, so no item has an id for it to look up.
#include "plan.h"
#include "request.h"

static void responses_begin(claw_staging_t *staging) {
    json_writer_t *json = &staging->json;
    json_put_string(json, "model", staging->target->model);
    json_put_bool(json, "stream", true);
    json_put_bool(json, "store", false);
    claw_stage_prompt(staging, "instructions");
    claw_stage_tools(staging, "tools", CLAW_TOOLS_TYPED, "parameters");
    json_begin_array(json, "input");
}

static bool responses_wants(claw_staging_t *staging, const claw_record_t *record) {
    if (record->type == CLAW_RECORD_THINKING) {
        // Only its own account can read it, and the key may have changed since an earlier turn.
        return record->data.size > 0 && claw_stage_owns(staging, record) && claw_stage_in_turn(staging);
    }
    return record->type == CLAW_RECORD_TEXT ? record->text.size > 0 : record->type != CLAW_RECORD_END;
}

static void responses_call(claw_staging_t *staging, const claw_record_t *record) {
    bool is_call = record->type == CLAW_RECORD_CALL;
    char id[CLAW_NAME_BYTES];
    claw_stage_id(staging, record, id);
    json_put_string(&staging->json, "type", is_call ? "function_call" : "function_call_output");
    json_put_string(&staging->json, "call_id", id);
    if (is_call) {
        claw_stage_string(staging, "name", record->name);
        claw_stage_string(staging, "arguments", record->arguments);
    } else {
        claw_stage_said(staging, "output", record);
    }
}

static void responses_record(claw_staging_t *staging, const claw_record_t *record) {
    json_writer_t *json = &staging->json;
    if (!responses_wants(staging, record)) {
        return;
    }
    json_begin_object(json, NULL);
    if (record->type == CLAW_RECORD_USER) {
        json_put_string(json, "role", "user");
        claw_stage_said(staging, "content", record);
    } else if (record->type == CLAW_RECORD_TEXT) {
        json_put_string(json, "type", "message"); // llama.cpp needs it
        json_put_string(json, "role", "assistant");
        claw_stage_string(staging, "content", record->text);
        if (record->format.size > 0 && claw_stage_owns(staging, record)) {
            claw_stage_string(staging, "phase", record->format);
        }
    } else if (record->type == CLAW_RECORD_THINKING) {
        json_put_string(json, "type", "reasoning");
        sink_put(json_begin_raw(json, "summary"), span_of("[]"));
        claw_stage_string(staging, "encrypted_content", record->data);
    } else {
        responses_call(staging, record);
    }
    json_end_object(json);
}

static void responses_end(claw_staging_t *staging) {
    const char *effort = claw_stage_effort(staging);
    claw_stage_limit(staging, "max_output_tokens");
    if (effort != NULL) {
        json_begin_object(&staging->json, "reasoning");
        json_put_string(&staging->json, "effort", effort);
        json_end_object(&staging->json);
    }
}

const claw_api_t claw_responses_api = {
    .dialect = &claw_responses_dialect,
    .key_header = "Authorization",
    .key_prefix = "Bearer ",
    .roomy = true,
    .begin = responses_begin,
    .record = responses_record,
    .end = responses_end,
};
