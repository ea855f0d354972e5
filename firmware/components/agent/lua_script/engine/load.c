// Compiling. Only text is taken, since Lua does not check bytecode, and a crafted chunk could reach any memory.
#include <string.h>

#include "vm.h"

typedef struct source source_t;

// The place in a string among a tool's arguments.
typedef struct {
    claw_json_t json;
    json_token_t piece;
} argument_t;

struct source {
    span_t rest;
    size_t (*fill)(script_vm_t *vm, source_t *source); // NULL if rest is all there is
    argument_t *argument;
    uint32_t offset;
    bool in_shebang, failed;
    char bytes[128];
};

static size_t fill_from_file(script_vm_t *vm, source_t *source) {
    size_t size = sizeof source->bytes;
    source->failed = claw_read(vm->source, source->offset, source->bytes, &size) != CLAW_OK;
    return source->failed ? 0 : size;
}

static size_t fill_from_input(script_vm_t *vm, source_t *source) {
    size_t size = 0;
    for (size_t got = 1; got > 0 && size < sizeof source->bytes; size += got) {
        got = shell_read(&vm->call, source->bytes + size, sizeof source->bytes - size);
    }
    source->failed = vm->call.in != NULL && vm->call.in->failed;
    return size;
}

static size_t fill_from_argument(script_vm_t *vm, source_t *source) {
    (void)vm;
    json_token_t *piece = &source->argument->piece;
    size_t size = 0;
    while (size < sizeof source->bytes && (piece->text.size > 0 || piece->partial)) {
        if (piece->text.size == 0) {
            *piece = claw_json_next(&source->argument->json);
        } else {
            source->bytes[size++] = *piece->text.bytes++;
            piece->text.size--;
        }
    }
    source->failed = piece->kind != JSON_STRING;
    return size;
}

static bool skip_prefix(span_t *text, const char *prefix) {
    size_t size = strlen(prefix);
    bool found = text->size >= size && memcmp(text->bytes, prefix, size) == 0;
    *text = found ? (span_t){text->bytes + size, text->size - size} : *text;
    return found;
}

static void refill_source(lua_State *L, source_t *source) {
    bool first = source->offset == 0;
    source->rest = (span_t){source->bytes, source->fill(script_vm(L), source)};
    source->offset += (uint32_t)source->rest.size;
    source->fill = source->rest.size == sizeof source->bytes ? source->fill : NULL;
    script_check_stop(L); // so that half a script is never run
    if (source->failed) {
        luaL_error(L, "the script cannot be read to its end");
    }
    if (first && (skip_prefix(&source->rest, "\xFF\xFE") || skip_prefix(&source->rest, "\xFE\xFF"))) {
        luaL_error(L, "the script is UTF-16. Save it as UTF-8.");
    }
    if (first) {
        skip_prefix(&source->rest, CLAW_BOM);
        source->in_shebang = skip_prefix(&source->rest, "#");
    }
}

// The parser calls itself for each bracket and block, and no hook sees that. So it gets one byte at a time.
static const char *read_source(lua_State *L, void *context, size_t *size) {
    source_t *source = context;
    script_check_nesting(L);
    script_spend(L, 1);
    if (source->rest.size == 0 && source->fill != NULL) {
        refill_source(L, source);
    }
    if (source->rest.size == 0) {
        return NULL;
    }
    const char *byte = source->rest.bytes++;
    source->rest.size--;
    source->in_shebang = source->in_shebang && *byte != '\n';
    *size = 1;
    return source->in_shebang ? " " : byte;
}

static int compile(lua_State *L, source_t *source, const char *name) {
    return lua_load(L, read_source, source, name, "t");
}

void script_check_may_run(lua_State *L, span_t text) {
    claw_t *claw = script_vm(L)->call.claw;
    if (claw->has_model_text) {
        script_check_done(L, claw_user_may_run_text(claw, text, script_why(L)) == CLAW_OK);
    }
}

void script_check_may_run_input(lua_State *L) {
    claw_t *claw = script_vm(L)->call.claw;
    if (claw->has_model_text) {
        script_check_done(L, claw_user_may_run_input(claw, script_why(L)) == CLAW_OK);
    }
}

int script_load_text(lua_State *L, span_t text, const char *name) {
    return compile(L, &(source_t){.rest = text}, name);
}

int script_load_input(lua_State *L) {
    script_check_may_run_input(L);
    return compile(L, &(source_t){.fill = fill_from_input}, "=stdin");
}

int script_load_argument(lua_State *L, claw_call_t *tool, const char *name) {
    argument_t *argument = lua_newuserdatauv(L, sizeof *argument, 0); // The parser needs the stack.
    argument->piece = claw_arg_open(tool, name, &argument->json);
    int status = compile(L, &(source_t){.fill = fill_from_argument, .argument = argument}, "=code");
    lua_remove(L, -2);
    return status;
}

int script_load_file(lua_State *L, const char *path, const char *name) {
    script_vm_t *vm = script_vm(L);
    claw_file_t file;
    claw_status_t opened = claw_open(vm->call.claw, &file, path);
    if (opened != CLAW_OK) {
        lua_pushfstring(L, "cannot read %s: %s", path,
                        opened == CLAW_INVALID ? "it is a folder" : claw_status_text(opened));
        return LUA_ERRFILE;
    }
    vm->source = file;
    int status = compile(L, &(source_t){.fill = fill_from_file}, name);
    vm->source.claw = NULL;
    claw_close(file);
    return status;
}

int script_load_user_file(lua_State *L, int index) {
    char name[1 + CLAW_PATH_BYTES] = "@";
    script_check_path(L, index, name + 1);
    script_check_done(L, claw_user_may_run(script_vm(L)->call.claw, name + 1, script_why(L)) == CLAW_OK);
    return script_load_file(L, name + 1, name);
}

// Returns what load does, given how many arguments it had and which is the environment.
static int finish_load(lua_State *L, int status, int arguments, int environment) {
    if (status != LUA_OK) {
        lua_pushnil(L);
        lua_insert(L, -2);
        return 2;
    }
    if (arguments >= environment) {
        lua_pushvalue(L, environment);
        lua_setupvalue(L, -2, 1);
    }
    return 1;
}

static int load_string(lua_State *L) {
    int arguments = lua_gettop(L);
    span_t text = script_check_span(L, 1);
    script_check_may_run(L, text);
    return finish_load(L, script_load_text(L, text, luaL_optstring(L, 2, text.bytes)), arguments, 4);
}

static int load_file(lua_State *L) {
    int arguments = lua_gettop(L);
    return finish_load(L, script_load_user_file(L, 1), arguments, 3);
}

static int do_file(lua_State *L) {
    lua_settop(L, 1);
    if (script_load_user_file(L, 1) != LUA_OK) {
        return lua_error(L);
    }
    lua_call(L, 0, LUA_MULTRET);
    return lua_gettop(L) - 1;
}

// Pushes the path that a module would have in a folder, if a file is there.
__attribute__((noinline)) static bool push_module_path(lua_State *L, const char *folder, const char *name) {
    char path[CLAW_PATH_BYTES];
    claw_entry_t entry;
    lua_pushfstring(L, "%s/%s.lua", folder, name);
    script_check_path(L, -1, path);
    return claw_stat(script_vm(L)->call.claw, path, &entry) == CLAW_OK;
}

static int require_module(lua_State *L) {
    const char *name = script_check_text(L, 1);
    const char *folder = script_vm(L)->folder;
    lua_settop(L, 1);
    lua_getfield(L, LUA_REGISTRYINDEX, LUA_LOADED_TABLE);
    if (lua_getfield(L, 2, name) != LUA_TNIL) {
        return 1;
    }
    const char *file = luaL_gsub(L, name, ".", "/");
    bool is_skill = strcmp(folder, CLAW_SKILLS) != 0 && push_module_path(L, CLAW_SKILLS, file);
    bool is_beside = push_module_path(L, folder, file);
    if (!is_beside && !is_skill) {
        return luaL_error(L, "no module '%s': there is no %s.lua in %s or " CLAW_SKILLS, name, file, folder);
    }
    // The model makes new files unasked, so one of them must not take the place of a module that a script relies on.
    if (is_beside && is_skill) {
        return luaL_error(L, "%s.lua is both in %s and in " CLAW_SKILLS ". Remove or rename one.", file, folder);
    }
    if (script_load_user_file(L, is_beside ? -1 : -2) != LUA_OK) {
        return lua_error(L);
    }
    lua_pushvalue(L, 1);
    lua_call(L, 1, 1);
    if (lua_isnil(L, -1)) {
        lua_pushboolean(L, true);
    }
    lua_pushvalue(L, -1);
    lua_setfield(L, 2, name);
    return 1;
}

const luaL_Reg script_loaders[] = {
    {"load", load_string}, {"loadfile", load_file}, {"dofile", do_file}, {"require", require_module}, {0},
};
