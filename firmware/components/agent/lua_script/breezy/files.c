// The user's files. A script never holds one open: each call is whole.
#include <string.h>

#include "breezy.h"

static void check_storage(lua_State *L, const char *path, claw_status_t status) {
    if (status != CLAW_OK) {
        luaL_error(L, "%s: %s", path, status == CLAW_ABSENT ? "no such file or folder" : claw_status_text(status));
    }
}

static claw_entry_t check_entry(lua_State *L, const char *path, bool folder) {
    claw_entry_t entry;
    check_storage(L, path, claw_stat(script_vm(L)->call.claw, path, &entry));
    if (entry.folder != folder) {
        luaL_error(L, "%s is %s folder", path, folder ? "no" : "a");
    }
    return entry;
}

void breezy_push_file(lua_State *L, const char *path, claw_extent_t extent) {
    uint32_t whole = check_entry(L, path, false).size;
    size_t size = extent.offset < whole ? whole - extent.offset : 0;
    size = size < extent.size ? size : extent.size;
    if (size > script_vm(L)->heap.size / 2) {
        luaL_error(L, "%s is too large for the memory. Read it in pieces, with an offset and a count.", path);
    }
    claw_file_t file;
    script_make_room(L, size);
    char *bytes = lua_newuserdatauv(L, size, 0); // a luaL_Buffer would take 1 KB of stack
    check_storage(L, path, claw_open(script_vm(L)->call.claw, &file, path));
    claw_status_t status = size > 0 ? claw_read(file, extent.offset, bytes, &size) : CLAW_OK;
    claw_close(file);
    check_storage(L, path, status);
    lua_pushlstring(L, bytes, size);
    lua_remove(L, -2);
}

static int read_file(lua_State *L) {
    char path[CLAW_PATH_BYTES];
    script_check_path(L, 1, path);
    claw_user_note_read(script_vm(L)->call.claw, path);
    uint32_t offset = (uint32_t)script_opt_range(L, 2, 0, INT32_MAX, 0);
    breezy_push_file(L, path, (claw_extent_t){offset, (uint32_t)script_opt_range(L, 3, 0, INT32_MAX, INT32_MAX)});
    return 1;
}

static int return_done(lua_State *L, claw_status_t status) {
    script_check_done(L, status == CLAW_OK);
    lua_pushboolean(L, true);
    return 1;
}

static int write_file(lua_State *L) {
    char path[CLAW_PATH_BYTES];
    claw_change_t change;
    script_check_path(L, 1, path);
    span_t text = script_check_span(L, 2);
    sink_t why = script_why(L);
    claw_status_t status = claw_user_change(script_vm(L)->call.claw, &change, span_of(path), lua_toboolean(L, 3), why);
    if (status == CLAW_OK) {
        sink_put(claw_writer_sink(&change.writer), text);
        status = claw_user_commit(&change, why);
    }
    return return_done(L, status);
}

static int list_folder(lua_State *L) {
    script_vm_t *vm = script_vm(L);
    char path[CLAW_PATH_BYTES];
    memcpy(path, vm->scope.folder, sizeof path);
    if (!lua_isnoneornil(L, 1)) {
        script_check_path(L, 1, path);
    }
    check_entry(L, path, true);
    lua_newtable(L);
    lua_Integer count = 0;
    for (claw_entry_t entry = {.brief = true}; claw_next_entry(vm->call.claw, path, &entry);) {
        script_spend(L, SCRIPT_PORT_STEPS);
        lua_pushstring(L, entry.name);
        lua_rawseti(L, -2, ++count);
    }
    return 1;
}

static bool find_entry(lua_State *L, claw_entry_t *entry) {
    char path[CLAW_PATH_BYTES];
    script_check_path(L, 1, path);
    claw_status_t status = claw_stat(script_vm(L)->call.claw, path, entry);
    check_storage(L, path, status == CLAW_ABSENT || status == CLAW_INVALID ? CLAW_OK : status);
    return status == CLAW_OK;
}

static int path_exists(lua_State *L) {
    claw_entry_t entry;
    lua_pushboolean(L, find_entry(L, &entry));
    return 1;
}

static int stat_path(lua_State *L) {
    claw_entry_t entry;
    if (!find_entry(L, &entry)) {
        lua_pushnil(L);
        return 1;
    }
    lua_newtable(L);
    lua_pushinteger(L, (lua_Integer)entry.size);
    lua_setfield(L, -2, "size");
    lua_pushboolean(L, entry.folder);
    lua_setfield(L, -2, "dir");
    return 1;
}

static int act_on_path(lua_State *L, claw_status_t (*act)(claw_t *claw, span_t path, sink_t why)) {
    char path[CLAW_PATH_BYTES];
    script_check_path(L, 1, path);
    return return_done(L, act(script_vm(L)->call.claw, span_of(path), script_why(L)));
}

static int make_folder(lua_State *L) {
    return act_on_path(L, claw_user_make_folder);
}

static int remove_path(lua_State *L) {
    return act_on_path(L, claw_user_remove);
}

static int rename_path(lua_State *L) {
    char from[CLAW_PATH_BYTES];
    char to[CLAW_PATH_BYTES];
    script_check_path(L, 1, from);
    script_check_path(L, 2, to);
    return return_done(L, claw_user_move(script_vm(L)->call.claw, span_of(from), span_of(to), script_why(L)));
}

static int working_folder(lua_State *L) {
    lua_pushstring(L, script_vm(L)->scope.folder);
    return 1;
}

static int change_folder(lua_State *L) {
    char path[CLAW_PATH_BYTES];
    script_check_path(L, 1, path);
    check_entry(L, path, true);
    memcpy(script_vm(L)->scope.folder, path, sizeof path);
    return return_done(L, CLAW_OK);
}

const breezy_function_t breezy_files[] = {
    {"read_file", "(path [, offset [, count]]) -> string. The first byte is at 0; past the end it is empty.",
     read_file},
    {"write_file", "(path, text [, append]) -> true. It makes any missing folder.", write_file},
    {"listdir", "([path]) -> list of names, in order", list_folder},
    {"exists", "(path) -> boolean", path_exists},
    {"stat", "(path) -> {size=, dir=} or nil", stat_path},
    {"mkdir", "(path) -> true", make_folder},
    {"remove", "(path) -> true. It takes a file or an empty folder.", remove_path},
    {"rename", "(from, to) -> true", rename_path},
    {"cwd", "() -> path", working_folder},
    {"cd", "(path) -> true. It lasts until the script ends.", change_folder},
    {0},
};
