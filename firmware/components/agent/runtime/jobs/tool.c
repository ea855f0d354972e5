// Finding, declaring and running tools: those of the modules, then the user's own.
#include <string.h>

#include "internal.h"
#include "runtime/index.h"
#include "runtime/table.h"

bool claw_done(claw_call_t *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sink_vprint(call->result, format, &arguments);
    va_end(arguments);
    return true;
}

bool claw_fail(claw_call_t *call, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    sink_vprint(call->result, format, &arguments);
    va_end(arguments);
    return false;
}

static bool is_offered(claw_t *claw, const claw_tool_t *tool) {
    return tool->offered == NULL || tool->offered(claw);
}

const claw_tool_t *claw_tool(claw_t *claw, const char *name) {
    CLAW_EACH_MODULE(claw, module) {
        CLAW_EACH(const claw_tool_t, tool, module->tools) {
            if (strcmp(tool->name, name) == 0) {
                return tool;
            }
        }
    }
    return NULL;
}

static claw_status_t copy_own(claw_t *claw, const char *name, const char *key, sink_t sink) {
    char path[CLAW_PATH_BYTES];
    text_format(path, sizeof path, CLAW_OWN_TOOLS "/%s", name);
    return span_is_name(span_of(name), CLAW_NAME_BYTES - 1) ? claw_table_copy(claw, path, key, sink) : CLAW_ABSENT;
}

// A later firmware may bring a tool of the same name, and no provider takes two.
static bool is_own(claw_t *claw, const char *name) {
    return claw_tool(claw, name) == NULL && copy_own(claw, name, "action", (sink_t){0}) == CLAW_OK;
}

static bool names_own(claw_t *claw, const char *name) {
    return claw_tool(claw, name) == NULL;
}

// The file is held, so that it is opened once. No index is read from while one of its files is.
static bool describe_own(claw_t *claw, const char *name, sink_t sink) {
    char path[CLAW_PATH_BYTES];
    text_format(path, sizeof path, CLAW_OWN_TOOLS "/%s", name);
    claw_hold(claw, path);
    bool counts = is_own(claw, name);
    if (counts) {
        claw_table_copy(claw, path, "description", sink);
    }
    claw_release(claw);
    return counts;
}

const claw_index_t claw_own_index = {CLAW_INDEX_TOOLS, names_own, describe_own};

bool claw_tools_next(claw_t *claw, claw_tools_t *cursor) {
    for (const claw_module_t *module; (module = claw_module(claw, cursor->module)) != NULL;
         cursor->module++, cursor->index = 0) {
        while (module->tools != NULL && module->tools[cursor->index].name != NULL) {
            const claw_tool_t *tool = &module->tools[cursor->index++];
            if (is_offered(claw, tool)) {
                cursor->tool = tool;
                cursor->name = tool->name;
                return true;
            }
        }
    }
    cursor->tool = NULL;
    cursor->name = cursor->own.entry.name;
    return claw_index_next(claw, &claw_own_index, &cursor->own);
}

claw_text_t claw_tool_text(const claw_tool_t *tool, char name[CLAW_NAME_BYTES]) {
    text_format(name, CLAW_NAME_BYTES, "tool.%s", tool->name);
    return (claw_text_t){name, tool->about};
}

static void declare_words(json_writer_t *json, const char *key, const char *list) {
    span_t rest = span_of(list);
    json_begin_array(json, key);
    for (span_t word = span_word(&rest); word.size > 0; word = span_word(&rest)) {
        sink_put(json_begin_string(json, NULL), word);
        json_end_string(json);
    }
    json_end_array(json);
}

static void declare_param(json_writer_t *json, const claw_param_t *param) {
    static const char *const types[] = {
        [CLAW_STRING] = "string", [CLAW_INTEGER] = "integer", [CLAW_BOOLEAN] = "boolean"};
    json_begin_object(json, param->name);
    json_put_string(json, "type", types[param->type]);
    if (param->about != NULL) {
        json_put_string(json, "description", param->about);
    }
    if (param->choices != NULL) {
        declare_words(json, "enum", param->choices);
    }
    json_end_object(json);
}

static void declare_schema(json_writer_t *json, const char *key, const claw_param_t *params) {
    json_begin_object(json, key);
    json_put_string(json, "type", "object");
    json_begin_object(json, "properties");
    CLAW_EACH(const claw_param_t, param, params) {
        declare_param(json, param);
    }
    json_end_object(json);
    json_begin_array(json, "required");
    CLAW_EACH(const claw_param_t, param, params) {
        if (!param->optional) {
            json_put_string(json, NULL, param->name);
        }
    }
    json_end_array(json);
    json_end_object(json);
}

void claw_tools_declare(claw_t *claw, const claw_tools_t *cursor, json_writer_t *json, const char *schema_key) {
    json_put_string(json, "name", cursor->name);
    sink_t description = json_begin_string(json, "description");
    if (cursor->tool != NULL) {
        char name[CLAW_NAME_BYTES];
        claw_text_t text = claw_tool_text(cursor->tool, name);
        claw_say(claw, description, &text);
    } else {
        claw_index_describe(claw, &claw_own_index, &cursor->own, description);
    }
    json_end_string(json);
    if (schema_key != NULL) {
        declare_schema(json, schema_key, cursor->tool != NULL ? cursor->tool->params : NULL);
    }
}

bool claw_tool_run(claw_call_t *call) {
    claw_t *claw = call->claw;
    call->tool = claw_tool(claw, call->name);
    if (call->tool != NULL && is_offered(claw, call->tool)) {
        return claw_arguments_check(call) && call->tool->run(call);
    }
    if (is_own(claw, call->name)) {
        sink_print(call->result, "Now carry this out with your other tools: ");
        return copy_own(claw, call->name, "action", call->result) == CLAW_OK;
    }
    sink_print(call->result, "There is no tool %s. The tools are:", call->name);
    for (claw_tools_t cursor = {0}; claw_tools_next(claw, &cursor);) {
        sink_print(call->result, " %s", cursor.name);
    }
    return claw_fail(call, ".");
}
