// The shell's `lua`: a file, a chunk, standard input, or a line at a time.
#include <string.h>

#include "vm.h"

// Sets the table arg from the words that follow the script's own, and runs the function that has just been loaded.
static int run_loaded(lua_State *L, int status, char **words) {
    int count = 0;
    if (status != LUA_OK) {
        script_report(L, status);
        return 0;
    }
    lua_newtable(L);
    for (; words[count] != NULL; count++) {
        lua_pushstring(L, words[count]);
        lua_rawseti(L, -2, count);
    }
    lua_setglobal(L, "arg");
    luaL_checkstack(L, count + 1, "too many arguments");
    for (int i = 1; i < count; i++) {
        lua_pushstring(L, words[i]);
    }
    script_try(L, count - 1);
    return 0;
}

static int run_chunk(lua_State *L) {
    char **words = lua_touserdata(L, 1);
    return run_loaded(L, script_load_text(L, span_of(words[0]), "=-e"), words);
}

static int run_input(lua_State *L) {
    char **words = lua_touserdata(L, 1);
    return run_loaded(L, script_load_input(L), words);
}

static int run_file(lua_State *L) {
    char **words = lua_touserdata(L, 1);
    char *folder = script_vm(L)->folder;
    lua_pushstring(L, words[0]);
    script_check_path(L, -1, folder);
    *strrchr(folder, '/') = '\0';
    return run_loaded(L, script_load_user_file(L, -1), words);
}

__attribute__((noinline)) static bool push_line(lua_State *L, const char *prompt) {
    script_vm_t *vm = script_vm(L);
    char line[SHELL_LINE_BYTES];
    script_why(L);
    bool read = shell_prompt(&vm->call, prompt, line, sizeof line);
    script_check_done(L, vm->why.size == 0);
    script_refill(vm, vm->budget);
    lua_pushstring(L, read ? line : "");
    return read;
}

// Compiles the text at index 1 as an expression, or else as statements.
static int load_entry(lua_State *L) {
    lua_pushfstring(L, "return %s", lua_tostring(L, 1));
    int status = script_load_text(L, script_check_span(L, 2), "=stdin");
    if (status != LUA_OK) {
        lua_pop(L, 1);
        status = script_load_text(L, script_check_span(L, 1), "=stdin");
    }
    lua_remove(L, 2);
    return status;
}

static bool is_unfinished(lua_State *L, int status) {
    static const char ending[] = "<eof>";
    span_t message = status == LUA_ERRSYNTAX ? script_check_span(L, -1) : span_of("");
    return message.size >= strlen(ending) && strcmp(message.bytes + message.size - strlen(ending), ending) == 0;
}

static bool is_typed_input(const shell_call_t *call) {
    return call->in != NULL && call->in->terminal != NULL && !call->in->terminal->plain;
}

// Reads and runs one entry. It returns false at the end of the input.
static int converse_once(lua_State *L) {
    if (!push_line(L, "> ") || span_is_among(span_trim(script_check_span(L, 1)), "exit, quit")) {
        lua_pushboolean(L, false);
        return 1;
    }
    if (!is_typed_input(&script_vm(L)->call)) {
        script_check_may_run_input(L);
    }
    int status = load_entry(L);
    while (is_unfinished(L, status)) {
        if (!push_line(L, ">> ")) {
            lua_pop(L, 1);
            break;
        }
        lua_pushfstring(L, "%s\n%s", lua_tostring(L, 1), lua_tostring(L, -1));
        lua_replace(L, 1);
        lua_settop(L, 1);
        status = load_entry(L);
    }
    script_run_and_print(L, status);
    return 0;
}

static int converse(lua_State *L) {
    bool *finished = lua_touserdata(L, 1);
    *finished = false;
    do {
        lua_settop(L, 0);
        lua_pushcfunction(L, converse_once);
    } while (!script_try(L, 0) || lua_gettop(L) == 0);
    *finished = true;
    if (is_typed_input(&script_vm(L)->call)) {
        script_vm(L)->status = SHELL_OK; // A person has seen each error already.
    }
    return 0;
}

// A limit takes the interpreter with it, so a person gets a new one.
static int run_conversation(shell_call_t *call) {
    if (!is_typed_input(call)) {
        return script_run(call, converse, &(bool){true});
    }
    sink_print(call->out, LUA_RELEASE ". Ctrl-D leaves.\n");
    for (;;) {
        bool finished = true;
        int status = script_run(call, converse, &finished);
        if (finished || status == SHELL_INTERRUPTED) {
            return status;
        }
        sink_print(call->err, "lua: starting afresh, with no variables\n");
    }
}

static int lua_command(shell_call_t *call) {
    const char *first = call->argc > 1 ? call->argv[1] : NULL;
    if (first == NULL && call->in != NULL && !is_typed_input(call)) {
        return script_run(call, run_input, call->argv);
    }
    if (first == NULL || (call->argc == 2 && strcmp(first, "shell") == 0)) {
        return call->in != NULL ? run_conversation(call) : shell_usage(call);
    }
    if (strcmp(first, "-e") == 0 && call->argc > 2) {
        return script_run(call, run_chunk, call->argv + 2);
    }
    return first[0] == '-' ? shell_usage(call) : script_run(call, run_file, call->argv + 1);
}

const shell_command_t script_commands[] = {
    {.name = "lua", .usage = "[shell | -e CHUNK | FILE [ARG...]]", .help = "Runs Lua.", .run = lua_command},
    {0},
};
