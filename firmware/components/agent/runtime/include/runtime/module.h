// A module adds tools, settings, texts, commands and background work. The agent knows them only through this table.
#pragma once

#include "app_source.h"
#include "runtime/config.h"
#include "runtime/job.h"
#include "runtime/text.h"
#include "runtime/tool.h"

// Something that needs no model: `agent-dial claw NAME ...`, or /NAME in the REPL and in a chat.
typedef struct {
    const char *name;
    const char *usage; // of what follows the name, such as "list | rm ID"
    const char *help;
    bool cable_only;
    // Gets the rest of the line. Returns false after writing to why.
    bool (*run)(claw_t *claw, span_t rest, sink_t out, sink_t why);
} claw_command_t;

// Each table ends with an entry that has no name. Any member may be NULL. All run on the agent's task, and in safe mode
// neither poll nor idle does.
typedef struct {
    const claw_tool_t *tools;
    const claw_setting_t *settings;
    const claw_text_t *texts;
    const claw_command_t *commands;

    // Runs at the start and after any setting has changed.
    void (*configure)(claw_t *claw);
    // Adds whole lines to the system prompt.
    void (*describe)(claw_t *claw, sink_t prompt);
    // Adds "name: value" lines to the stats command and the health tool.
    void (*report)(claw_t *claw, sink_t out);
    // Does what is due, between jobs. Returns the milliseconds within which to call again.
    uint32_t (*poll)(claw_t *claw);
    // Spends the time in which there is no job, blocking for up to about ms or until claw_has_job holds. Returns false
    // at once if it has no use for it.
    bool (*idle)(claw_t *claw, uint32_t ms);

    // These two alone run on the dial's task, as those of an app_source_t do, and in safe mode too.
    bool (*on_message)(claw_t *claw, app_t *app, const message_t *message); // from the USB link only
    uint32_t (*tick)(claw_t *claw, app_t *app);
} claw_module_t;

// The settings and texts of confinement and approval.
extern const claw_module_t claw_guard_module;

// Returns the modules one by one, the program's own first, and then NULL.
const claw_module_t *claw_module(const claw_t *claw, size_t index);

// Runs a command line. Returns false after saying why.
bool claw_command_run(claw_t *claw, span_t line, sink_t out, sink_t why);

// Lists the commands that the running job may use.
bool claw_help_command(claw_t *claw, span_t rest, sink_t out, sink_t why);

// Says how a command is used, and returns false.
bool claw_usage(claw_t *claw, const char *command, sink_t why);

// Writes every module's report.
void claw_report(claw_t *claw, sink_t out);

// Calls every module's configure.
void claw_configure(claw_t *claw);

// Returns a tool's description as a text, whose name is written to the buffer.
claw_text_t claw_tool_text(const claw_tool_t *tool, char name[CLAW_NAME_BYTES]);

// These loop over the modules, and over one of their tables, which may be NULL. A break does not leave the first.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a variable's name.
#define CLAW_EACH_MODULE(claw, module)                                                           \
    for (size_t module##_index = 0; claw_module(claw, module##_index) != NULL; module##_index++) \
        for (const claw_module_t *module = claw_module(claw, module##_index); module != NULL; module = NULL)
#define CLAW_EACH(type, entry, table) for (type *entry = (table); entry != NULL && entry->name != NULL; entry++)
// NOLINTEND(bugprone-macro-parentheses)
