// A call's arguments: checking them against the tool's table, and reading them.
#include <string.h>

#include "internal.h"

static bool begin_arguments(claw_json_t *json, const claw_call_t *call) {
    claw_json_begin_quoted(json, call->file, call->arguments);
    return claw_json_next(json).kind == JSON_OBJECT;
}

// A null counts as absent, since some models send one for each optional argument.
static bool find_argument(const claw_call_t *call, const char *name, claw_member_t *member) {
    claw_json_t json;
    bool begun = begin_arguments(&json, call);
    while (begun && claw_json_member(&json, member) == JSON_KEY) {
        if (strcmp(member->key, name) == 0 && member->kind != JSON_NULL) {
            return true;
        }
    }
    return false;
}

// Models also write 2 as 2.0 or "2".
static bool read_integer(const claw_member_t *member, int64_t *number) {
    size_t whole = strcspn(member->word, ".");
    const char *fraction = member->word + whole + (member->word[whole] == '.');
    return fraction[strspn(fraction, "0")] == '\0' && span_to_number((span_t){member->word, whole}, number);
}

bool claw_arg_given(claw_call_t *call, const char *name) {
    claw_member_t member;
    return find_argument(call, name, &member);
}

int32_t claw_arg_integer(claw_call_t *call, const char *name, int32_t absent) {
    claw_member_t member;
    int64_t number = 0;
    return find_argument(call, name, &member) && read_integer(&member, &number) ? (int32_t)number : absent;
}

bool claw_arg_boolean(claw_call_t *call, const char *name) {
    claw_member_t member;
    return find_argument(call, name, &member) && strcmp(member.word, "true") == 0;
}

json_token_t claw_arg_open(claw_call_t *call, const char *name, claw_json_t *json) {
    char key[CLAW_KEY_BYTES];
    json_token_t token;
    bool going = begin_arguments(json, call);
    while (going && (token = claw_json_next(json)).kind == JSON_KEY) {
        text_buffer_t buffer = text_buffer(key, sizeof key);
        claw_json_text(json, token, text_buffer_sink(&buffer));
        token = claw_json_next(json);
        if (strcmp(key, name) == 0 && token.kind == JSON_STRING) {
            return token;
        }
        going = claw_json_skip(json, token);
    }
    return (json_token_t){.kind = JSON_ERROR};
}

bool claw_arg_copy(claw_call_t *call, const char *name, sink_t sink) {
    claw_json_t json;
    return claw_json_text(&json, claw_arg_open(call, name, &json), sink);
}

bool claw_arg_string(claw_call_t *call, const char *name, char *out, size_t capacity) {
    text_buffer_t buffer = text_buffer(out, capacity);
    return claw_arg_copy(call, name, text_buffer_sink(&buffer)) && !buffer.cut;
}

static bool suits_param(const claw_param_t *param, const claw_member_t *member) {
    int64_t number = 0;
    switch (param->type) {
    case CLAW_INTEGER:
        return read_integer(member, &number) && number >= param->least && number <= param->most;
    case CLAW_BOOLEAN:
        return span_is_among(span_of(member->word), "true, false");
    default:
        return member->kind == JSON_STRING && (param->most == 0 || member->size <= (uint32_t)param->most) &&
               (param->choices == NULL || span_is_among(span_of(member->word), param->choices));
    }
}

static void describe_param(sink_t sink, const claw_param_t *param) {
    if (param->type == CLAW_INTEGER) {
        sink_print(sink, "an integer from %d to %d", (int)param->least, (int)param->most);
    } else if (param->type == CLAW_BOOLEAN) {
        sink_print(sink, "true or false");
    } else if (param->choices != NULL) {
        sink_print(sink, "one of: %s", param->choices);
    } else if (param->most > 0) {
        sink_print(sink, "a string of at most %d bytes", (int)param->most);
    } else {
        sink_print(sink, "a string");
    }
}

static bool refuse_arguments(claw_call_t *call, const char *fault, const char *name) {
    const claw_param_t *params = call->tool->params;
    sink_print(call->result, "%s%s. %s takes %s", fault, name, call->name, params == NULL ? "no arguments" : "");
    CLAW_EACH(const claw_param_t, param, params) {
        sink_print(call->result, "%s%s (%s", param == params ? "" : "; ", param->name,
                   param->optional ? "optional, " : "");
        describe_param(call->result, param);
        sink_print(call->result, ")");
    }
    return claw_fail(call, ".");
}

static const claw_param_t *find_param(const claw_tool_t *tool, const char *name) {
    CLAW_EACH(const claw_param_t, param, tool->params) {
        if (strcmp(param->name, name) == 0) {
            return param;
        }
    }
    return NULL;
}

bool claw_arguments_check(claw_call_t *call) {
    const claw_param_t *params = call->tool->params;
    claw_json_t json;
    claw_member_t member;
    uint32_t given = 0; // a bit for each parameter
    json_kind_t kind = begin_arguments(&json, call) ? JSON_KEY : JSON_ERROR;
    while (kind == JSON_KEY && (kind = claw_json_member(&json, &member)) == JSON_KEY) {
        const claw_param_t *param = find_param(call->tool, member.key);
        if (member.kind == JSON_NULL) {
            continue;
        }
        if (param == NULL || given >> (param - params) & 1) {
            return refuse_arguments(call, param == NULL ? "Unknown argument " : "Repeated argument ", member.key);
        }
        if (!suits_param(param, &member)) {
            return refuse_arguments(call, "Bad value for ", member.key);
        }
        given |= 1u << (param - params);
    }
    if (kind != JSON_CLOSE || claw_json_next(&json).kind != JSON_DONE) {
        return refuse_arguments(call, "The arguments are not a JSON object", "");
    }
    CLAW_EACH(const claw_param_t, param, params) {
        if (!param->optional && !(given >> (param - params) & 1)) {
            return refuse_arguments(call, "Missing argument ", param->name);
        }
    }
    return true;
}
