// Web requests. No Lua runs while the connection is open: there is only one, and a question on Telegram needs it too.
#include <ctype.h>
#include <string.h>

#include "breezy.h"
#include "runtime/http.h"

#define HEADERS 12
#define CHUNK_BYTES 512
#define SILENCE_MS 30000

// Where the request's fields are put on the stack.
enum { AT_URL = 2, AT_METHOD, AT_HEADERS, AT_BODY, AT_ON_CHUNK, AT_TIMEOUT };

typedef struct {
    script_vm_t *vm;
    sink_t body;
    const claw_writer_t *spool; // NULL if the body goes to memory
    uint32_t size;
} receiver_t;

static bool receive_piece(void *context, span_t bytes) {
    receiver_t *receiver = context;
    sink_put(receiver->body, bytes);
    receiver->size += (uint32_t)bytes.size;
    bool room = receiver->spool != NULL ? receiver->spool->status == CLAW_OK : !receiver->vm->gathered.full;
    return room && !shell_interrupted(&receiver->vm->call);
}

static void push_field(lua_State *L, const char *name, int type) {
    if (lua_getfield(L, 1, name) != type && !lua_isnil(L, -1)) {
        luaL_error(L, "the request's %s must be a %s", name, lua_typename(L, type));
    }
}

static void push_fields(lua_State *L) {
    lua_settop(L, 1);
    if (!lua_istable(L, 1)) {
        script_check_text(L, 1);
        lua_pushvalue(L, 1);
        lua_settop(L, AT_TIMEOUT);
        return;
    }
    push_field(L, "url", LUA_TSTRING);
    push_field(L, "method", LUA_TSTRING);
    push_field(L, "headers", LUA_TTABLE);
    push_field(L, "body", LUA_TSTRING);
    push_field(L, "on_chunk", LUA_TFUNCTION);
    push_field(L, "timeout_ms", LUA_TNUMBER);
    luaL_argcheck(L, !lua_isnil(L, AT_URL), 1, "a url expected");
}

// These would let a request be for another host than the one that was allowed, or hide a second one in its body.
static bool is_header_name(span_t name) {
    char lower[CLAW_NAME_BYTES];
    for (size_t i = 0; i < name.size && i < sizeof lower; i++) {
        lower[i] = (char)tolower((unsigned char)name.bytes[i]);
    }
    span_t plain = {lower, name.size};
    return span_is_name(plain, sizeof lower) &&
           !span_is_among(plain, "host, content-length, transfer-encoding, connection, upgrade");
}

static bool is_header_value(span_t value) {
    for (size_t i = 0; i < value.size; i++) {
        if (iscntrl((unsigned char)value.bytes[i])) {
            return false;
        }
    }
    return true;
}

// The table keeps the strings alive, and nothing can change it before the exchange is over.
static size_t check_headers(lua_State *L, claw_header_t headers[HEADERS]) {
    size_t count = 0;
    for (lua_pushnil(L); lua_istable(L, AT_HEADERS) && lua_next(L, AT_HEADERS); lua_pop(L, 1)) {
        if (count == HEADERS || lua_type(L, -2) != LUA_TSTRING || lua_type(L, -1) != LUA_TSTRING) {
            luaL_error(L, "headers are up to %d pairs of strings, as in {Accept = \"text/plain\"}", HEADERS);
        }
        if (!is_header_name(script_check_span(L, -2)) || !is_header_value(script_check_span(L, -1))) {
            luaL_error(L, "the header %s is the device's own, or has a character that none may", lua_tostring(L, -2));
        }
        headers[count++] = (claw_header_t){lua_tostring(L, -2), lua_tostring(L, -1)};
    }
    lua_settop(L, AT_TIMEOUT);
    return count;
}

static claw_request_t check_request(lua_State *L, claw_header_t headers[HEADERS]) {
    static const char methods[] = "GET, HEAD, POST, PUT, PATCH, DELETE";
    claw_request_t request = {.url = script_check_text(L, AT_URL), .headers = headers};
    request.method = luaL_optstring(L, AT_METHOD, lua_isnil(L, AT_BODY) ? "GET" : "POST");
    if (!span_is_among(span_of(request.method), methods)) {
        luaL_error(L, "the method is one of %s", methods);
    }
    request.timeout_ms = (uint32_t)script_opt_range(L, AT_TIMEOUT, 1, 10 * SILENCE_MS, SILENCE_MS);
    request.header_count = check_headers(L, headers);
    return request;
}

// Pushes the status and the size.
__attribute__((noinline)) static void exchange(lua_State *L) {
    script_vm_t *vm = script_vm(L);
    claw_header_t headers[HEADERS];
    claw_writer_t spool;
    receiver_t receiver = {.vm = vm, .body = script_gather(L)};
    claw_http_t http = {.request = check_request(L, headers), .take = receive_piece, .context = &receiver};
    http.body.bytes = luaL_optlstring(L, AT_BODY, "", &http.body.size);
    script_why(L);
    script_check_done(L, shell_may_fetch(&vm->call, &http));
    if (!lua_isnil(L, AT_ON_CHUNK)) {
        vm->spools++;
        claw_create(vm->call.claw, &spool, SCRIPT_SPOOL);
        receiver = (receiver_t){vm, claw_writer_sink(&spool), &spool, 0};
    }
    claw_status_t status = claw_http(vm->call.claw, &http);
    claw_status_t stored = receiver.spool != NULL ? claw_commit(&spool) : CLAW_OK;
    script_check_stop(L);
    if (status != CLAW_OK || stored != CLAW_OK) {
        luaL_error(L, "the request failed: %s",
                   status == CLAW_FULL ? "not enough memory. Lower the setting lua.kilobytes."
                                       : claw_status_text(status != CLAW_OK ? status : stored));
    }
    lua_pushinteger(L, http.response.status);
    lua_pushinteger(L, (lua_Integer)receiver.size);
}

static void replay_spool(lua_State *L, uint32_t size) {
    const script_vm_t *vm = script_vm(L);
    for (uint32_t offset = 0, spool = vm->spools; offset < size; offset += CHUNK_BYTES) {
        if (vm->spools != spool) {
            luaL_error(L, "on_chunk made a request with an on_chunk of its own. Make that one afterwards.");
        }
        lua_pushvalue(L, AT_ON_CHUNK);
        breezy_push_file(L, SCRIPT_SPOOL, (claw_extent_t){offset, CHUNK_BYTES});
        lua_call(L, 1, 0);
    }
}

static int make_request(lua_State *L) {
    push_fields(L);
    exchange(L);
    if (lua_isnil(L, AT_ON_CHUNK)) {
        script_push_gathered(L);
        return 3;
    }
    replay_spool(L, (uint32_t)lua_tointeger(L, -1));
    return 2;
}

const breezy_function_t breezy_https[] = {
    {"request",
     "(url or {url=, method=, headers=, body=, on_chunk=, timeout_ms=}) -> status, size, body. With on_chunk the "
     "body may be larger than memory, and goes to that function in pieces instead. No redirect is followed.",
     make_request},
    {0},
};
