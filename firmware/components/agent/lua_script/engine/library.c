// Lua's standard libraries, less what reaches outside, and with guards on what could run on where no hook sees it.
#include <lualib.h>

#include "vm.h"

int script_pass_on(lua_State *L) {
    return lua_tocfunction(L, lua_upvalueindex(1))(L);
}

int script_print(lua_State *L) {
    sink_t out = script_vm(L)->call.out;
    for (int i = 1, count = lua_gettop(L); i <= count; i++) {
        span_t text = {0};
        text.bytes = luaL_tolstring(L, i, &text.size);
        script_spend(L, (int64_t)text.size);
        sink_put(out, span_of(i > 1 ? "\t" : ""));
        sink_put(out, text);
        lua_pop(L, 1);
    }
    sink_put(out, span_of("\n"));
    script_spend(L, SCRIPT_PORT_STEPS);
    return 0;
}

// Lua turns hooks off in a finalizer. An object gets one only if its metatable has the field at this moment.
static int guard_setmetatable(lua_State *L) {
    if (lua_istable(L, 2)) {
        lua_pushliteral(L, "__gc");
        luaL_argcheck(L, lua_rawget(L, 2) == LUA_TNIL, 2, "__gc is not available; use __close");
        lua_pop(L, 1);
    }
    return script_pass_on(L);
}

static int collect_garbage(lua_State *L) {
    static const char *const options[] = {"count", "collect", "step", NULL};
    if (luaL_checkoption(L, 1, "collect", options) == 0) {
        lua_pushnumber(L, (lua_Number)script_vm(L)->heap.used / 1024);
    } else {
        script_collect(L);
        lua_pushboolean(L, true);
    }
    return 1;
}

static void spend_on_range(lua_State *L, lua_Integer first, lua_Integer last) {
    lua_Unsigned count = last > first ? (lua_Unsigned)last - (lua_Unsigned)first : 0;
    script_spend(L, count < INT32_MAX ? (int64_t)count : INT32_MAX);
}

// Repeating nothing never runs out of memory, so nothing else would end it.
static int guard_rep(lua_State *L) {
    size_t size = script_check_span(L, 1).size + (lua_isnoneornil(L, 3) ? 0 : script_check_span(L, 3).size);
    lua_Integer count = luaL_checkinteger(L, 2);
    if (size == 0) {
        lua_pushliteral(L, "");
        return 1;
    }
    script_make_room(L, size * (size_t)count);
    return script_pass_on(L);
}

static int guard_move(lua_State *L) {
    spend_on_range(L, luaL_checkinteger(L, 2), luaL_checkinteger(L, 3));
    return script_pass_on(L);
}

// A length can be anything, and __len need not give the same one twice, so these two ask once and do the work.
static int insert_element(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer end = luaL_intop(+, luaL_len(L, 1), 1);
    if (lua_gettop(L) != 2 && lua_gettop(L) != 3) {
        return luaL_error(L, "wrong number of arguments to 'insert'");
    }
    lua_Integer place = lua_gettop(L) == 3 ? luaL_checkinteger(L, 2) : end;
    luaL_argcheck(L, place == end || (place >= 1 && place < end), 2, "position out of bounds");
    spend_on_range(L, place, end);
    for (; end > place; end--) {
        lua_geti(L, 1, end - 1);
        lua_seti(L, 1, end);
    }
    lua_seti(L, 1, place);
    return 0;
}

static int remove_element(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer last = luaL_len(L, 1);
    lua_Integer place = luaL_optinteger(L, 2, last);
    luaL_argcheck(L, place == last || (place >= 1 && place - 1 <= last), 2, "position out of bounds");
    spend_on_range(L, place, last);
    lua_geti(L, 1, place);
    for (; place < last; place++) {
        lua_geti(L, 1, place + 1);
        lua_seti(L, 1, place);
    }
    lua_pushnil(L);
    lua_seti(L, 1, place);
    return 1;
}

static int is_less(lua_State *L) {
    lua_pushboolean(L, lua_compare(L, 1, 2, LUA_OPLT));
    return 1;
}

// With a function to call, the hook sees each comparison.
static int guard_sort(lua_State *L) {
    if (lua_gettop(L) > 0 && lua_isnoneornil(L, 2)) {
        lua_settop(L, 1);
        lua_pushcfunction(L, is_less);
    }
    return script_pass_on(L);
}

static void add_guards(lua_State *L, const char *library, const luaL_Reg *guards) {
    lua_getglobal(L, library);
    CLAW_EACH(const luaL_Reg, guard, guards) {
        lua_getfield(L, -1, guard->name);
        lua_pushcclosure(L, guard->func, 1);
        lua_setfield(L, -2, guard->name);
    }
    lua_pop(L, 1);
}

// Lua's own seed comes from the time and an address, which on a board are the same at every start.
static void seed_random(lua_State *L) {
    const claw_port_t *port = &script_vm(L)->call.claw->port;
    lua_getglobal(L, LUA_MATHLIBNAME);
    lua_getfield(L, -1, "randomseed");
    lua_pushinteger(L, (lua_Integer)(port->random(port->context) >> 1));
    lua_call(L, 1, 0);
    lua_pop(L, 1);
}

void script_open_libraries(lua_State *L) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},
        {LUA_COLIBNAME, luaopen_coroutine},
        {LUA_TABLIBNAME, luaopen_table},
        {LUA_STRLIBNAME, luaopen_string},
        {LUA_MATHLIBNAME, luaopen_math},
        {LUA_UTF8LIBNAME, luaopen_utf8},
        {0},
    };
    static const luaL_Reg base[] = {
        {"print", script_print}, {"setmetatable", guard_setmetatable}, {"collectgarbage", collect_garbage}, {0}};
    static const luaL_Reg strings[] = {{"rep", guard_rep}, {0}};
    static const luaL_Reg tables[] = {
        {"move", guard_move}, {"insert", insert_element}, {"remove", remove_element}, {"sort", guard_sort}, {0}};
    CLAW_EACH(const luaL_Reg, library, libraries) {
        luaL_requiref(L, library->name, library->func, true);
        lua_pop(L, 1);
    }
    add_guards(L, LUA_GNAME, base);
    add_guards(L, LUA_GNAME, script_loaders);
    add_guards(L, LUA_STRLIBNAME, strings);
    add_guards(L, LUA_STRLIBNAME, script_pattern_guards);
    add_guards(L, LUA_TABLIBNAME, tables);
    lua_getglobal(L, LUA_STRLIBNAME);
    lua_pushnil(L);
    lua_setfield(L, -2, "dump");
    lua_pop(L, 1);
    seed_random(L);
}
