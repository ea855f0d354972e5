// Tools. A module declares them in a table, from which come the model's schemas and the checks of its arguments.
#pragma once

#include "json_writer.h"
#include "print.h"
#include "runtime/index.h"

#define CLAW_RESULT_BYTES 2048

typedef enum { CLAW_STRING, CLAW_INTEGER, CLAW_BOOLEAN } claw_type_t;

typedef struct {
    const char *name;
    const char *about;   // may be NULL
    const char *choices; // for a string, NULL or the allowed words: "periodic, daily, once"
    claw_type_t type;
    int32_t least, most; // an integer's range; for a string, most is its size in bytes, or 0 for any
    bool optional;
} claw_param_t;

typedef struct claw_tool claw_tool_t;

// A call whose arguments have been checked against the tool's table. They stay in the transcript, so any size will do.
typedef struct {
    claw_t *claw;
    const claw_tool_t *tool;
    const char *name;
    claw_file_t file;
    claw_extent_t arguments;
    sink_t result; // what passes CLAW_RESULT_BYTES is cut, and the model is told
} claw_call_t;

struct claw_tool {
    const char *name;
    const char *about;          // the text "tool.NAME"
    const claw_param_t *params; // ends with one that has no name; may be NULL
    // Returns false after writing to the result what went wrong and what would work.
    bool (*run)(claw_call_t *call);
    bool (*offered)(claw_t *claw); // NULL means always
};

bool claw_arg_given(claw_call_t *call, const char *name);
int32_t claw_arg_integer(claw_call_t *call, const char *name, int32_t absent);
bool claw_arg_boolean(claw_call_t *call, const char *name);

// These two return false if the argument is absent, and the first also if it does not fit.
bool claw_arg_string(claw_call_t *call, const char *name, char *out, size_t capacity);
bool claw_arg_copy(claw_call_t *call, const char *name, sink_t sink);

// Returns the first piece of a string, or JSON_ERROR. claw_json_next gives the others.
json_token_t claw_arg_open(claw_call_t *call, const char *name, claw_json_t *json);

// Each writes to the result. They return true and false, to be returned from run.
bool claw_done(claw_call_t *call, const char *format, ...) PRINTF_LIKE(2);
bool claw_fail(claw_call_t *call, const char *format, ...) PRINTF_LIKE(2);

// The user's own tools are tables in this folder, each with a description and an action.

// Returns a module's tool, or NULL.
const claw_tool_t *claw_tool(claw_t *claw, const char *name);

// Finds the tool that the call names, checks the arguments and runs it. Returns false as the tool's run does.
bool claw_tool_run(claw_call_t *call);

// Steps through the tools that the model is offered, the user's own included, from a cursor of all zeroes.
typedef struct {
    const claw_tool_t *tool;
    size_t module, index;
    claw_indexed_t own; // among the user's own
    const char *name;
} claw_tools_t;

bool claw_tools_next(claw_t *claw, claw_tools_t *cursor);

// The user's own tools, but for any that is damaged.
extern const claw_index_t claw_own_index;

// Writes the members "name", "description" and, under schema_key, a schema that every provider takes. A NULL
// key leaves the schema out.
void claw_tools_declare(claw_t *claw, const claw_tools_t *cursor, json_writer_t *json, const char *schema_key);
