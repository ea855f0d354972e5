// JSON, on the firmware's own reader and writer. Tables nest on Lua's stack and not on C's.
#include <math.h>
#include <string.h>

#include "breezy.h"

// An empty table cannot say what it is, so one that was [] has this metatable.
#define EMPTY_ARRAY "json array"

static int make_array(lua_State *L) {
    lua_newtable(L);
    breezy_push_metatable(L, EMPTY_ARRAY);
    lua_setmetatable(L, -2);
    return 1;
}

// A table that is being read or written. The stack holds it, and above it an object's current key.
typedef struct {
    lua_Integer index, size;
    bool array;
} level_t;

static level_t survey_table(lua_State *L) {
    lua_Integer size = (lua_Integer)lua_rawlen(L, -1);
    lua_Integer keys = 0;
    lua_Integer indexes = 0;
    for (lua_pushnil(L); lua_next(L, -2); keys++) {
        lua_pop(L, 1);
        script_spend(L, 1);
        indexes += lua_isinteger(L, -1) && lua_tointeger(L, -1) >= 1 && lua_tointeger(L, -1) <= size;
    }
    bool marked = lua_getmetatable(L, -1);
    if (marked) {
        breezy_push_metatable(L, EMPTY_ARRAY);
        marked = lua_rawequal(L, -1, -2);
        lua_pop(L, 2);
    }
    return (level_t){.size = size, .array = keys == size && indexes == size && (size > 0 || marked)};
}

static span_t check_json_text(lua_State *L, int index) {
    span_t text = script_check_span(L, index);
    for (size_t at = 0, size = 0; at < text.size; at += size) {
        uint32_t code = 0;
        size = utf8_decode((span_t){text.bytes + at, text.size - at}, &code);
        if (code == UTF8_REPLACEMENT && size == 1) {
            luaL_error(L, "JSON has only UTF-8 strings");
        }
    }
    return text;
}

static void encode_scalar(lua_State *L, json_writer_t *json, const char *key) {
    int type = lua_type(L, -1);
    if (type == LUA_TSTRING) {
        span_t text = check_json_text(L, -1);
        sink_put(json_begin_string(json, key), text);
        json_end_string(json);
    } else if (type == LUA_TBOOLEAN) {
        json_put_bool(json, key, lua_toboolean(L, -1));
    } else if (type == LUA_TNIL || type == LUA_TLIGHTUSERDATA) {
        sink_put(json_begin_raw(json, key), span_of("null"));
    } else if (type == LUA_TNUMBER && isfinite(lua_tonumber(L, -1))) {
        sink_put(json_begin_raw(json, key), script_check_span(L, -1));
    } else {
        luaL_error(L, "JSON has no %s", type == LUA_TNUMBER ? "infinity or NaN" : luaL_typename(L, -1));
    }
    lua_pop(L, 1);
}

// Pushes a level's next value, or else closes the level and returns false.
static bool push_member(lua_State *L, json_writer_t *json, level_t *level, const char **key) {
    *key = NULL;
    if (level->array && level->index < level->size) {
        lua_rawgeti(L, -1, ++level->index);
        return true;
    }
    if (!level->array && lua_next(L, -2)) {
        if (lua_type(L, -2) != LUA_TSTRING || check_json_text(L, -2).size != strlen(lua_tostring(L, -2))) {
            luaL_error(L, "a table for JSON has the keys 1 to n, or only strings with no zero byte");
        }
        *key = lua_tostring(L, -2);
        return true;
    }
    (level->array ? json_end_array : json_end_object)(json);
    lua_pop(L, 1);
    return false;
}

static int encode_json(lua_State *L) {
    level_t levels[LIMIT_JSON_DEPTH];
    int depth = 0;
    const char *key = NULL;
    luaL_checkany(L, 1);
    lua_settop(L, 1);
    luaL_checkstack(L, 2 * LIMIT_JSON_DEPTH + LUA_MINSTACK, NULL);
    json_writer_t json = {.sink = script_gather(L)};
    do {
        script_spend(L, 1);
        if (!lua_istable(L, -1)) {
            encode_scalar(L, &json, key);
        } else if (depth == LIMIT_JSON_DEPTH) {
            return luaL_error(L, "tables nest more than %d deep, or one holds itself", LIMIT_JSON_DEPTH);
        } else {
            levels[depth] = survey_table(L);
            (levels[depth].array ? json_begin_array : json_begin_object)(&json, key);
            lua_settop(L, lua_gettop(L) + !levels[depth++].array);
        }
        while (depth > 0 && !push_member(L, &json, &levels[depth - 1], &key)) {
            depth--;
        }
    } while (depth > 0 && !script_vm(L)->gathered.full);
    script_push_gathered(L);
    return 1;
}

static json_token_t next_token(lua_State *L, json_reader_t *reader) {
    json_token_t token = json_next(reader);
    if (token.kind == JSON_MORE) {
        json_finish(reader);
        token = json_next(reader);
    }
    if (token.kind == JSON_ERROR) {
        luaL_error(L, "not JSON, or nested more than %d deep, near byte %d", LIMIT_JSON_DEPTH,
                   (int)(script_check_span(L, 1).size - reader->input.size));
    }
    script_spend(L, 1);
    return token;
}

static void push_token_text(lua_State *L, json_reader_t *reader, json_token_t token) {
    sink_t text = script_gather(L);
    for (sink_put(text, token.text); token.partial; sink_put(text, token.text)) {
        token = next_token(L, reader);
    }
    script_push_gathered(L);
}

// An integer that is too large stays a string. As a float it would lose digits, and an id would name something else.
static void convert_number(lua_State *L) {
    const char *text = lua_tostring(L, -1);
    if (lua_stringtonumber(L, text) > 0) {
        lua_remove(L, lua_isinteger(L, -1) || strpbrk(text, ".eE") != NULL ? -2 : -1);
    }
}

static void push_scalar(lua_State *L, json_reader_t *reader, json_token_t token) {
    if (token.kind == JSON_NULL) {
        lua_pushlightuserdata(L, NULL);
    } else if (token.kind == JSON_TRUE || token.kind == JSON_FALSE) {
        lua_pushboolean(L, token.kind == JSON_TRUE);
    } else {
        push_token_text(L, reader, token);
    }
    if (token.kind == JSON_NUMBER) {
        convert_number(L);
    }
}

static int decode_json(lua_State *L) {
    level_t levels[LIMIT_JSON_DEPTH];
    int depth = 0;
    json_reader_t reader = {0};
    span_t text = script_check_span(L, 1);
    size_t mark = strncmp(text.bytes, CLAW_BOM, strlen(CLAW_BOM)) == 0 ? strlen(CLAW_BOM) : 0;
    luaL_checkstack(L, 2 * LIMIT_JSON_DEPTH + LUA_MINSTACK, NULL);
    json_feed(&reader, (span_t){text.bytes + mark, text.size - mark});
    for (json_token_t token; (token = next_token(L, &reader)).kind != JSON_DONE;) {
        if (token.kind == JSON_OBJECT || token.kind == JSON_ARRAY) {
            levels[depth++] = (level_t){.array = token.kind == JSON_ARRAY};
            lua_newtable(L);
            continue;
        }
        if (token.kind != JSON_CLOSE) {
            push_scalar(L, &reader, token);
        } else if (depth > 0 && levels[--depth].array && levels[depth].size == 0) {
            lua_pop(L, 1);
            make_array(L);
        }
        if (depth > 0 && levels[depth - 1].array) {
            lua_rawseti(L, -2, ++levels[depth - 1].size);
        } else if (depth > 0 && token.kind != JSON_KEY) {
            lua_rawset(L, -3);
        }
    }
    return 1;
}

const breezy_function_t breezy_json[] = {
    {"encode", "(value) -> string. A table has the keys 1 to n, or strings; an empty one is {}.", encode_json},
    {"decode", "(string) -> value. An integer that is too large for Lua comes as a string.", decode_json},
    {"array", "() -> an empty table that is encoded as []", make_array},
    {0},
};
