// The start and the end of a run.
#include "vm.h"

#include <stdalign.h>
#include <string.h>

#include "../breezy/breezy.h"
#include "runtime/tile.h"
#include "shell/arena.h"

// This holds the libraries and a small script, much of which is pointers.
#define LEAST_ARENA_BYTES CLAW_KB(sizeof(void *) == 4 ? 24 : 32)

script_vm_t *script_vm(lua_State *L) {
    void *vm = NULL;
    lua_getallocf(L, &vm);
    return vm;
}

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
    script_vm_t *vm = context;
    void *moved = script_heap_resize(&vm->heap, block, old_size, size);
    // Lua answers a failure by collecting everything.
    vm->steps_left -= (int64_t)((moved == NULL && size > 0 ? vm->heap.used : size) / SCRIPT_STEP_BYTES);
    return moved;
}

static void put_position(lua_State *L, sink_t sink) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(L, level, &frame) && lua_getinfo(L, "Sl", &frame); level++) {
        if (frame.currentline > 0) {
            sink_print(sink, "%s:%d: ", frame.short_src, frame.currentline);
            return;
        }
    }
}

void script_end(lua_State *L, int status, const char *format, ...) {
    script_vm_t *vm = script_vm(L);
    va_list arguments;
    va_start(arguments, format);
    sink_print(vm->err, "lua: ");
    put_position(L, vm->err);
    sink_vprint(vm->err, format, &arguments);
    sink_print(vm->err, "\n");
    va_end(arguments);
    vm->status = status;
    longjmp(vm->end, 1);
}

void script_report(lua_State *L, int status) {
    script_vm_t *vm = script_vm(L);
    sink_print(vm->err, "lua: %s", lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error with no message");
    if (status == LUA_ERRMEM) {
        sink_print(vm->err, ": a script has %u KB. Keep less at once, and look for endless recursion.",
                   (unsigned)(vm->heap.size / 1024));
    }
    sink_print(vm->err, "\n");
    lua_pop(L, 1);
    vm->status = SHELL_FAILED;
}

static int describe_error(lua_State *L) {
    luaL_tolstring(L, 1, NULL);
    return 1;
}

bool script_try(lua_State *L, int arguments) {
    int handler = lua_gettop(L) - arguments;
    lua_pushcfunction(L, describe_error);
    lua_insert(L, handler);
    int status = lua_pcall(L, arguments, LUA_MULTRET, handler);
    lua_remove(L, handler);
    if (status != LUA_OK) {
        script_report(L, status);
    }
    return status == LUA_OK;
}

// Takes the subject and main.
static int open_and_run(lua_State *L) {
    luaL_checkversion(L);
    script_open_libraries(L);
    luaL_requiref(L, "breezy", breezy_open, true);
    lua_settop(L, 2);
    lua_insert(L, 1);
    lua_call(L, 1, 0);
    return 0;
}

static void interpret(script_vm_t *vm, lua_CFunction main, void *subject) {
#if LUA_VERSION_NUM >= 505
    lua_State *L = lua_newstate(allocate, vm, vm->call.claw->port.random(vm->call.claw->port.context));
#else
    lua_State *L = lua_newstate(allocate, vm);
#endif
    lua_sethook(L, script_watch, LUA_MASKCALL | LUA_MASKCOUNT, SCRIPT_WATCH_STEPS);
    lua_pushcfunction(L, open_and_run);
    lua_pushlightuserdata(L, subject);
    lua_pushcfunction(L, main);
    script_try(L, 2);
}

// This is apart so that no variable lives across the jump.
__attribute__((noinline)) static void interpret_until_ended(script_vm_t *vm, lua_CFunction main, void *subject) {
    vm->stack_top = (uintptr_t)__builtin_frame_address(0);
    if (setjmp(vm->end) == 0) {
        interpret(vm, main, subject);
    }
}

static script_vm_t *make_vm(shell_call_t *call, shell_lease_t lease) {
    size_t own = (sizeof(script_vm_t) / alignof(max_align_t) + 1) * alignof(max_align_t);
    script_vm_t *vm = memset(lease.bytes, 0, own);
    script_heap_init(&vm->heap, (char *)lease.bytes + own, lease.size - own);
    vm->collect_at = vm->heap.size / 2;
    vm->script = shell_extension_context(call->shell, script_commands);
    vm->scope = *call->scope;
    vm->err = call->err;
    vm->why = text_buffer(vm->why_bytes, sizeof vm->why_bytes);
    vm->call = *call;
    vm->call.argc = 0;
    vm->call.scope = &vm->scope;
    vm->call.err = text_buffer_sink(&vm->why);
    memcpy(vm->folder, vm->scope.folder, sizeof vm->folder);
    vm->began = script_millis(vm);
    vm->budget = claw_config_number(call->claw, "lua.steps");
    script_refill(vm, vm->budget);
    return vm;
}

static void tidy_up(script_vm_t *vm) {
    claw_t *claw = vm->call.claw;
    if (vm->source.claw != NULL) {
        claw_close(vm->source);
    }
    if (vm->gfx != NULL) {
        gfx_close(&vm->call);
    }
    if (vm->spools > 0) {
        claw_remove(claw, SCRIPT_SPOOL);
    }
    if (vm->tile_working) {
        claw_tile_show(claw, vm->status == SHELL_FAILED ? CLAW_TURN_FAILED : CLAW_CANCELLED, "The script failed");
    }
}

int script_run(shell_call_t *call, lua_CFunction main, void *subject) {
    shell_lease_t lease;
    size_t most = CLAW_KB(claw_config_number(call->claw, "lua.kilobytes"));
    if (!shell_lease(call, "lua", LEAST_ARENA_BYTES, most, &lease)) {
        return SHELL_FAILED;
    }
    script_vm_t *vm = make_vm(call, lease);
    interpret_until_ended(vm, main, subject);
    tidy_up(vm);
    int status = vm->status;
    shell_release(call->shell);
    return status;
}

void script_run_and_print(lua_State *L, int status) {
    lua_insert(L, 1);
    lua_settop(L, 1);
    if (status != LUA_OK) {
        script_report(L, status);
    } else if (script_try(L, 0) && lua_gettop(L) > 0) {
        luaL_checkstack(L, LUA_MINSTACK, "too many results");
        script_print(L);
    }
}
