// The shell, the clocks and the terminal.
#include <string.h>

#include "breezy.h"
#include "runtime/clock.h"

#define LONGEST_WAIT_S 86400

static int exec_line(lua_State *L) {
    script_vm_t *vm = script_vm(L);
    span_t line = span_of(script_check_text(L, 1));
    script_spend(L, (int64_t)10 * SCRIPT_PORT_STEPS);
    script_check_may_run(L, line);
    shell_call_t call = vm->call;
    call.in = NULL;
    int status = shell_exec(&call, line, script_gather(L), vm->err);
    script_check_stop(L);
    script_push_gathered(L);
    lua_pushinteger(L, status);
    return 2;
}

static int sleep_for(lua_State *L, lua_Number ms) {
    luaL_argcheck(L, ms >= 0 && ms <= LONGEST_WAIT_S * 1000, 1, "a time from zero to one day expected");
    script_vm_t *vm = script_vm(L);
    uint32_t since = script_millis(vm);
    shell_sleep(&vm->call, (uint32_t)(ms + (lua_Number)0.5));
    script_waited(L, since);
    return 0;
}

static int sleep_seconds(lua_State *L) {
    return sleep_for(L, luaL_checknumber(L, 1) * 1000);
}

static int sleep_ms(lua_State *L) {
    return sleep_for(L, luaL_checknumber(L, 1));
}

static int now_ms(lua_State *L) {
    const script_vm_t *vm = script_vm(L);
    lua_pushinteger(L, (lua_Integer)(script_millis(vm) - vm->began));
    return 1;
}

static int write_texts(lua_State *L) {
    for (int i = 1; i <= lua_gettop(L); i++) {
        span_t text = script_check_span(L, i);
        script_spend(L, SCRIPT_PORT_STEPS + (int64_t)text.size);
        sink_put(script_vm(L)->call.out, text);
    }
    return 0;
}

static int clear_screen(lua_State *L) {
    const shell_call_t *call = &script_vm(L)->call;
    script_spend(L, SCRIPT_PORT_STEPS);
    sink_put(call->out, span_of(call->on_screen ? "\x1B[H\x1B[2J" : ""));
    return 0;
}

static int terminal_size(lua_State *L) {
    shell_size_t size = shell_size(&script_vm(L)->call);
    lua_pushinteger(L, size.columns);
    lua_pushinteger(L, size.rows);
    return 2;
}

static int heap_use(lua_State *L) {
    const script_heap_t *heap = &script_vm(L)->heap;
    script_collect(L);
    lua_pushinteger(L, (lua_Integer)(heap->size - heap->used));
    return 1;
}

// Returns a key, or SHELL_KEY_NONE.
static int32_t wait_for_key(lua_State *L, uint32_t ms) {
    script_vm_t *vm = script_vm(L);
    uint32_t since = script_millis(vm);
    int32_t key = shell_key(&vm->call, ms);
    script_waited(L, since);
    if (key == SHELL_KEY_GONE) {
        luaL_error(L, "there is no keyboard. Run the script in a terminal, or use breezy.dial.ask.");
    }
    return key;
}

static int read_key(lua_State *L) {
    static const char *const names[] = {"up", "down", "right", "left", "home", "end", "delete", "pageup", "pagedown"};
    _Static_assert(sizeof names / sizeof *names == SHELL_KEY_PAGE_DOWN - SHELL_KEY_UP + 1, "each key has a name");
    char character[UTF8_MAX_BYTES];
    int32_t key = wait_for_key(L, (uint32_t)script_opt_range(L, 1, 0, LONGEST_WAIT_S * 1000, (int)SHELL_FOREVER));
    if (key == SHELL_KEY_NONE) {
        lua_pushnil(L);
    } else if (key >= SHELL_KEY_UP) {
        lua_pushstring(L, names[key - SHELL_KEY_UP]);
    } else {
        lua_pushlstring(L, character, utf8_encode((uint32_t)key, character));
    }
    return 1;
}

static int read_event(lua_State *L) {
    read_key(L);
    if (!lua_isnil(L, -1)) {
        lua_newtable(L);
        lua_insert(L, -2);
        lua_setfield(L, -2, "key");
    }
    return 1;
}

static int flush_keys(lua_State *L) {
    for (int32_t key = 0; key != SHELL_KEY_NONE;) {
        key = wait_for_key(L, 0);
    }
    return 0;
}

static int64_t utc_now(lua_State *L) {
    const claw_port_t *port = &script_vm(L)->call.claw->port;
    return port->utc(port->context);
}

static int time_is_set(lua_State *L) {
    lua_pushboolean(L, utc_now(L) != 0);
    return 1;
}

static int time_now(lua_State *L) {
    int64_t now = utc_now(L);
    if (now == 0) {
        return luaL_error(L, "the time is not known yet. It comes from Wi-Fi, or from plugging into a computer.");
    }
    lua_pushinteger(L, (lua_Integer)now);
    return 1;
}

// Seconds are unsigned, so that a board's 32 bits, which turn negative in 2038, still give the right date.
static int time_date(lua_State *L) {
    const char *format = lua_isnoneornil(L, 1) ? "%F %T" : script_check_text(L, 1);
    lua_settop(L, 2);
    if (lua_isnil(L, 2)) {
        time_now(L);
        lua_replace(L, 2);
    }
    lua_Unsigned seconds = (lua_Unsigned)luaL_checkinteger(L, 2);
    luaL_argcheck(L, seconds == (uint32_t)seconds, 2, "seconds since 1970 expected");
    script_spend(L, SCRIPT_PORT_STEPS + (int64_t)strlen(format));
    struct tm local = claw_local_time(script_vm(L)->call.claw, (int64_t)seconds);
    sink_t out = script_gather(L);
    for (const char *at = format; *at != '\0'; at++) {
        char piece[32] = {*at};
        if (*at == '%') {
            const char conversion[] = {'%', *++at, '\0'};
            luaL_argcheck(L, *at != '\0' && strchr("aAbBdeFHImMpRSTuwyY%", *at) != NULL, 1,
                          "% takes one of aAbBdeFHImMpRSTuwyY%");
            strftime(piece, sizeof piece, conversion, &local);
        }
        sink_put(out, span_of(piece));
    }
    script_push_gathered(L);
    return 1;
}

const breezy_function_t breezy_system[] = {
    {"exec", "(line) -> output, status. It runs a line of the shell, whose errors are printed.", exec_line},
    {"sleep", "(seconds)", sleep_seconds},
    {"sleep_ms", "(ms)", sleep_ms},
    {"now_ms", "() -> milliseconds since the script began", now_ms},
    {"write", "(text...). It prints with no tab or newline.", write_texts},
    {"clear", "(). It clears the terminal.", clear_screen},
    {"term_size", "() -> columns, rows; zeroes with no terminal", terminal_size},
    {"readkey",
     "([ms]) -> a character, or one of up down left right home end delete pageup pagedown; nil after ms. Enter is "
     "\"\\r\".",
     read_key},
    {"heap", "() -> bytes that the script has free", heap_use},
    {0},
};

const breezy_function_t breezy_keyboard[] = {
    {"read_event", "([ms]) -> {key=} or nil. It is one press, named as by breezy.readkey.", read_event},
    {"flush", "(). It drops the keys that wait.", flush_keys},
    {0},
};

const breezy_function_t breezy_time[] = {
    {"now", "() -> seconds since 1970", time_now},
    {"date", "([format [, seconds]]) -> string. The format is strftime's, \"%F %T\" unless given.", time_date},
    {"is_set", "() -> boolean. Until it is, now() and date() raise an error.", time_is_set},
    {0},
};
