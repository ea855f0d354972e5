// Lua for the resident agent: its tools, its saved skills, and its settings.
#include <string.h>

#include "../breezy/breezy.h"
#include "app.h"
#include "runtime/index.h"
#include "runtime/queue.h"
#include "vm.h"

#define SKILL_SUFFIX ".lua"
#define SKILL_NAME_BYTES 32
#define SKILL_ABOUT_BYTES 120
#define SKILLS_IN_PROMPT 24

static bool skill_path(char path[CLAW_PATH_BYTES], span_t name, sink_t why) {
    if (!span_is_name(name, SKILL_NAME_BYTES)) {
        sink_print(why, "A skill's name is 1 to %d of a-z, 0-9, _ and -, such as blink-led.", SKILL_NAME_BYTES);
        return false;
    }
    return text_format(path, CLAW_PATH_BYTES, CLAW_SKILLS "/%.*s" SKILL_SUFFIX, (int)name.size, name.bytes);
}

static span_t skill_name(const char *file) {
    return (span_t){file, strcspn(file, ".")};
}

static bool is_skill(claw_t *claw, const char *file) {
    (void)claw;
    span_t name = skill_name(file);
    return strcmp(file + name.size, SKILL_SUFFIX) == 0 && span_is_name(name, SKILL_NAME_BYTES);
}

// A skill is described by a comment on its first line.
static bool describe_skill(claw_t *claw, const char *file, sink_t out) {
    char path[CLAW_PATH_BYTES];
    char line[SKILL_ABOUT_BYTES + 1];
    text_buffer_t buffer = text_buffer(line, sizeof line);
    if (out.write != NULL && skill_path(path, skill_name(file), (sink_t){0})) {
        claw_copy_path(claw, path, (claw_extent_t){0, 2 * sizeof line}, text_buffer_sink(&buffer));
    }
    const char *start = line + (strstr(line, CLAW_BOM) == line ? strlen(CLAW_BOM) : 0);
    size_t dashes = strspn(start, "-");
    span_t about = span_trim((span_t){start + dashes, dashes >= 2 ? strcspn(start + dashes, "\r\n") : 0});
    sink_print(out, "%s%.*s", about.size > 0 ? ": " : "", (int)about.size, about.bytes);
    return true;
}

// Writes a heading and a line for each of the first skills, and says if there are more. Returns false if there are
// none.
static bool list_skills(claw_t *claw, const char *heading, int most, sink_t out) {
    static const claw_index_t index = {CLAW_INDEX_SKILLS, is_skill, describe_skill};
    int count = 0;
    for (claw_indexed_t skill = {0}; claw_index_next(claw, &index, &skill); count++) {
        if (count == most) {
            sink_print(out, "That folder has more.\n");
            break;
        }
        sink_print(out, "%s%.*s", count == 0 ? heading : "", (int)skill_name(skill.entry.name).size, skill.entry.name);
        claw_index_describe(claw, &index, &skill, out);
        sink_print(out, "\n");
    }
    return count > 0;
}

static bool skills_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    char path[CLAW_PATH_BYTES];
    span_t verb = span_word(&rest);
    if (span_is(verb, "rm")) {
        return skill_path(path, span_trim(rest), why) && claw_user_remove(claw, span_of(path), why) == CLAW_OK;
    }
    if (verb.size > 0 && !span_is(verb, "list")) {
        return claw_usage(claw, "skills", why);
    }
    if (!list_skills(claw, "", INT32_MAX, out)) {
        sink_print(out, "There are none. A skill is a Lua script in " CLAW_SKILLS ".\n");
    }
    return true;
}

__attribute__((noinline)) static bool save_skill(claw_call_t *tool, const char *path) {
    claw_change_t change;
    if (claw_user_change(tool->claw, &change, span_of(path), false, tool->result) != CLAW_OK) {
        return false;
    }
    if (!claw_arg_copy(tool, "code", claw_writer_sink(&change.writer))) {
        claw_abandon(&change.writer);
        return claw_fail(tool, "The code could not be read again, so it was not saved.");
    }
    return claw_user_commit(&change, tool->result) == CLAW_OK && claw_done(tool, "[saved as %s]", path);
}

static int run_code(lua_State *L) {
    lua_newtable(L);
    lua_setglobal(L, "arg");
    int status = script_load_argument(L, lua_touserdata(L, 1), "code");
    script_run_and_print(L, status);
    return 0;
}

static bool run_lua(claw_call_t *tool) {
    char name[SKILL_NAME_BYTES + 1];
    char path[CLAW_PATH_BYTES];
    bool saving = claw_arg_string(tool, "save_as", name, sizeof name) && name[0] != '\0';
    if (saving && !skill_path(path, span_of(name), tool->result)) {
        return false;
    }
    shell_call_t call = shell_unattended(shell_of(tool->claw), tool->result);
    if (script_run(&call, run_code, tool) != SHELL_OK) {
        return claw_fail(tool, "%s", saving ? "[not saved]" : "");
    }
    return !saving || save_skill(tool, path);
}

static bool lua_api(claw_call_t *tool) {
    char module[CLAW_NAME_BYTES] = "";
    claw_arg_string(tool, "module", module, sizeof module);
    return breezy_explain(module, tool->result);
}

static void describe_lua(claw_t *claw, sink_t prompt) {
    list_skills(claw, "Saved skills, each run with run_shell as: lua " CLAW_SKILLS "/NAME.lua [ARG...]\n",
                SKILLS_IN_PROMPT, prompt);
}

// The dial plays it, so that mute, a take and the beep's rate limit hold.
static uint32_t pass_sound_on(claw_t *claw, app_t *app) {
    script_t *script = shell_extension_context(shell_of(claw), script_commands);
    claw_lock(claw);
    app_sound(app, script->tone, script->beeping);
    script->beeping = false;
    claw_unlock(claw);
    return UINT32_MAX;
}

static const claw_param_t run_lua_params[] = {
    {.name = "code", .about = "Its first line is a -- comment that says what it does"},
    {.name = "save_as", .about = "Keeps it as a skill, if it ran well", .most = SKILL_NAME_BYTES, .optional = true},
    {0},
};

static const claw_param_t lua_api_params[] = {{.name = "module", .most = CLAW_NAME_BYTES - 1, .optional = true}, {0}};

static const claw_tool_t script_tools[] = {
    {.name = "run_lua",
     .about = "Run Lua on the device, and get what it prints or returns. Read lua_api first. To schedule a skill, "
              "make a script whose action is: shell lua skills/NAME.lua",
     .params = run_lua_params,
     .run = run_lua},
    {.name = "lua_api",
     .about = "The reference for run_lua: an overview, or one module's functions.",
     .params = lua_api_params,
     .run = lua_api},
    {0},
};

static const claw_command_t script_agent_commands[] = {
    {.name = "skills", .usage = "[rm NAME]", .help = "Lists or removes saved Lua scripts.", .run = skills_command},
    {0},
};

static const claw_setting_t script_settings[] = {
    {"lua.steps", "20000000", "how far a script may run without waiting", CLAW_SETTING_NUMBER, 10000, 2000000000, NULL},
    {"lua.kilobytes", "256", "the most memory that a script is given", CLAW_SETTING_NUMBER, 32, 1024, NULL},
    {0},
};

const claw_module_t script_module = {
    .tools = script_tools,
    .settings = script_settings,
    .commands = script_agent_commands,
    .describe = describe_lua,
    .tick = pass_sound_on,
};
