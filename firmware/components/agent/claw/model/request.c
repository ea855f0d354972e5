#include "request.h"

#include <string.h>

#include "crc.h"
#include "plan.h"

static void note_staging(claw_staging_t *staging, claw_status_t status) {
    if (staging->status == CLAW_OK) {
        staging->status = status;
    }
}

bool claw_stage_enter(claw_staging_t *staging, claw_role_t role) {
    if (staging->role == role) {
        return false;
    }
    if (staging->role != CLAW_ROLE_NONE) {
        staging->target->api->leave(staging);
    }
    staging->role = role;
    return true;
}

void claw_stage_begin_item(claw_staging_t *staging, claw_role_t role, const char *role_name, const char *list_key) {
    if (claw_stage_enter(staging, role)) {
        json_begin_object(&staging->json, NULL);
        json_put_string(&staging->json, "role", role_name);
        json_begin_array(&staging->json, list_key);
    }
    json_begin_object(&staging->json, NULL);
}

void claw_stage_leave_list(claw_staging_t *staging) {
    json_end_array(&staging->json);
    json_end_object(&staging->json);
}

bool claw_stage_next_part(claw_staging_t *staging, uint32_t *offset, claw_record_t *part) {
    note_staging(staging, claw_record_read(staging->file, offset, part));
    return staging->status == CLAW_OK && part->type != CLAW_RECORD_END;
}

bool claw_stage_in_turn(const claw_staging_t *staging) {
    return staging->reply_offset > staging->call->turn_offset;
}

bool claw_stage_owns(const claw_staging_t *staging, const claw_record_t *part) {
    return !staging->plan->forgets && strcmp(part->from, staging->target->origin) == 0;
}

void claw_stage_decode(claw_staging_t *staging, claw_extent_t text, sink_t sink) {
    note_staging(staging, claw_unescape(staging->file, text, sink));
}

static bool is_white(uint32_t code) {
    return code <= ' ' || code == 0x85 || code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) ||
           code == 0x2028 || code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000;
}

static void notice_ink(void *blank, const void *bytes, size_t size) {
    for (size_t at = 0; at < size && *(bool *)blank;) {
        uint32_t code = 0;
        at += utf8_decode((span_t){(const char *)bytes + at, size - at}, &code);
        *(bool *)blank = is_white(code);
    }
}

bool claw_stage_is_blank(claw_staging_t *staging, claw_extent_t text) {
    bool blank = true;
    claw_stage_decode(staging, text, (sink_t){notice_ink, &blank});
    return blank;
}

void claw_stage_string(claw_staging_t *staging, const char *key, claw_extent_t text) {
    claw_stage_decode(staging, text, json_begin_string(&staging->json, key));
    json_end_string(&staging->json);
}

void claw_stage_prompt(claw_staging_t *staging, const char *key) {
    staging->call->prompt(staging->claw, json_begin_string(&staging->json, key));
    json_end_string(&staging->json);
}

void claw_stage_decode_said(claw_staging_t *staging, const claw_record_t *record, sink_t sink) {
    if (claw_stage_is_blank(staging, record->text)) {
        sink_put(sink, span_of("(empty)"));
    } else {
        claw_stage_decode(staging, record->text, sink);
    }
    if (record->sent.size > 0) {
        sink_put(sink, span_of("\n\n<sent>"));
        claw_stage_decode(staging, record->sent, sink);
        sink_put(sink, span_of("</sent>"));
    }
}

void claw_stage_said(claw_staging_t *staging, const char *key, const claw_record_t *record) {
    claw_stage_decode_said(staging, record, json_begin_string(&staging->json, key));
    json_end_string(&staging->json);
}

bool claw_stage_id(claw_staging_t *staging, const claw_record_t *record, char id[CLAW_NAME_BYTES]) {
    uint32_t number = record->type == CLAW_RECORD_CALL ? ++staging->calls : ++staging->results;
    if (!staging->own_reply) {
        // Another provider's ids may repeat, or break this one's rules. Nine letters and digits suit them all.
        text_format(id, CLAW_NAME_BYTES, "call%05u", (unsigned)number);
        return false;
    }
    text_buffer_t buffer = text_buffer(id, CLAW_NAME_BYTES);
    claw_stage_decode(staging, record->id, text_buffer_sink(&buffer));
    return strncmp(id, CLAW_LOCAL_ID, strlen(CLAW_LOCAL_ID)) != 0;
}

void claw_stage_tools(claw_staging_t *staging, const char *key, claw_tools_form_t form, const char *schema_key) {
    json_writer_t *json = &staging->json;
    json_begin_array(json, key);
    for (claw_tools_t cursor = {0}; claw_tools_next(staging->claw, &cursor);) {
        json_begin_object(json, NULL);
        if (form != CLAW_TOOLS_BARE) {
            json_put_string(json, "type", "function");
        }
        if (form == CLAW_TOOLS_TYPED) {
            json_put_bool(json, "strict", false); // which would make every parameter required
        } else if (form == CLAW_TOOLS_NESTED) {
            json_begin_object(json, "function");
        }
        claw_tools_declare(staging->claw, &cursor, json, schema_key);
        if (form == CLAW_TOOLS_NESTED) {
            json_end_object(json);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

void claw_stage_limit(claw_staging_t *staging, const char *key) {
    json_put_number(&staging->json, key, staging->plan->answer_tokens + staging->plan->thinking_tokens);
}

const char *claw_stage_effort(const claw_staging_t *staging) {
    claw_thinking_t thinking = staging->plan->thinking;
    return thinking == CLAW_THINKING_AUTO  ? NULL
           : thinking == CLAW_THINKING_OFF ? "none"
                                           : claw_thinking_name(thinking);
}

// Stages the reply that starts at *offset and moves past it. One that says nothing is left out, as it would be refused.
static void stage_reply(claw_staging_t *staging, uint32_t *offset) {
    claw_record_t part;
    bool says_something = false;
    staging->reply_offset = *offset;
    staging->reply_prefix = staging->prefix;
    while (claw_stage_next_part(staging, offset, &part)) {
        if (part.type == CLAW_RECORD_CALL) {
            staging->own_reply = claw_stage_owns(staging, &part);
            says_something = true;
        } else if (part.type == CLAW_RECORD_TEXT && !says_something) {
            says_something = !claw_stage_is_blank(staging, part.text);
        }
    }
    for (uint32_t at = staging->reply_offset; says_something && at < *offset;) {
        claw_stage_next_part(staging, &at, &part);
        if (staging->status != CLAW_OK) {
            return;
        }
        staging->target->api->record(staging, &part);
    }
}

static void stage_records(claw_staging_t *staging) {
    for (uint32_t offset = staging->call->offset; staging->status == CLAW_OK;) {
        claw_record_t record;
        uint32_t next = offset;
        claw_status_t status = claw_record_read(staging->file, &next, &record);
        if (status != CLAW_OK) {
            note_staging(staging, status == CLAW_ABSENT ? CLAW_OK : status);
            return;
        }
        if (record.type == CLAW_RECORD_USER || record.type == CLAW_RECORD_RESULT) {
            staging->last = next >= staging->call->size;
            staging->target->api->record(staging, &record);
            offset = next;
        } else {
            stage_reply(staging, &offset);
        }
    }
}

static void write_summing(void *context, const void *bytes, size_t size) {
    claw_staging_t *staging = context;
    if (staging->summing) {
        staging->prefix = crc32_update(staging->prefix, bytes, size);
    }
    staging->out.write(staging->out.context, bytes, size);
}

claw_status_t claw_stage(claw_staged_t *staged, sink_t out) {
    const claw_api_t *api = staged->target->api;
    claw_staging_t staging = {.claw = staged->file.claw,
                              .call = staged->call,
                              .target = staged->target,
                              .plan = staged->plan,
                              .json.sink = {write_summing, &staging},
                              .file = staged->file,
                              .out = out,
                              .summing = api->binds_thinking};
    json_begin_object(&staging.json, NULL);
    api->begin(&staging);
    stage_records(&staging);
    staged->prefix = staging.prefix;
    claw_stage_enter(&staging, CLAW_ROLE_NONE);
    json_end_array(&staging.json);
    api->end(&staging);
    json_end_object(&staging.json);
    return staging.status;
}
