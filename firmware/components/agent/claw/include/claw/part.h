// A part adds tools, settings, texts, commands and background work. The agent knows them only through this table.
#pragma once

#include "app_source.h"
#include "claw/config.h"
#include "claw/job.h"
#include "claw/text.h"
#include "claw/tool.h"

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
    bool (*overhear)(claw_t *claw, app_t *app, const message_t *message); // from the USB link only
    uint32_t (*tick)(claw_t *claw, app_t *app);
} claw_part_t;

// The parts that every resident agent has. It ends with NULL.
extern const claw_part_t *const claw_standard_parts[];

// The settings and texts of confinement and approval.
extern const claw_part_t claw_guard_part;

// Returns the parts one by one, the standard ones first, and then NULL.
const claw_part_t *claw_part(const claw_t *claw, size_t index);

// Runs a command line. Returns false after saying why.
bool claw_command_run(claw_t *claw, span_t line, sink_t out, sink_t why);

// Runs a turn inside the running job, whose rights its tools do not get. Returns NULL, or what went wrong.
const char *claw_converse(claw_t *claw, span_t text, sink_t out);

// Says how a command is used, and returns false.
bool claw_usage(claw_t *claw, const char *command, sink_t why);

// Writes every part's report.
void claw_report(claw_t *claw, sink_t out);

// Calls every part's configure.
void claw_configure(claw_t *claw);

// Returns a tool's description as a text, whose name is written to the buffer.
claw_text_t claw_tool_text(const claw_tool_t *tool, char name[CLAW_NAME_BYTES]);

// These loop over the parts, and over one of their tables, which may be NULL. A break does not leave the first.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a variable's name.
#define CLAW_EACH_PART(claw, part)                                                       \
    for (size_t part##_index = 0; claw_part(claw, part##_index) != NULL; part##_index++) \
        for (const claw_part_t *part = claw_part(claw, part##_index); part != NULL; part = NULL)
#define CLAW_EACH(type, entry, table) for (type *entry = (table); entry != NULL && entry->name != NULL; entry++)
// NOLINTEND(bugprone-macro-parentheses)
