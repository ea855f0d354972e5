// The limits of a run: steps, the C stack, and Stop.
#include "vm.h"

#define CHECK_STEPS 200
#define STEPS_A_WAITED_MS 10000

uint32_t script_millis(const script_vm_t *vm) {
    const claw_port_t *port = &vm->call.claw->port;
    return port->millis(port->context);
}

// Asking also lets a board's idle task run, without which its watchdog would restart the device.
void script_check_stop(lua_State *L) {
    if (shell_interrupted(&script_vm(L)->call)) {
        script_end(L, SHELL_INTERRUPTED, "%s",
                   claw_stopped(script_vm(L)->call.claw) ? "stopped" : "out of time (the setting shell.seconds)");
    }
}

void script_check_nesting(lua_State *L) {
    const script_vm_t *vm = script_vm(L);
    if (vm->stack_top - (uintptr_t)__builtin_frame_address(0) > vm->script->nesting_bytes) {
        script_end(L, SHELL_FAILED, "nested too deeply. Use fewer levels of pcall, coroutines, callbacks or brackets.");
    }
}

void script_spend(lua_State *L, int64_t steps) {
    script_vm_t *vm = script_vm(L);
    vm->steps_left -= steps;
    if (vm->steps_left > vm->check_at) {
        return;
    }
    if (vm->steps_left <= 0) {
        script_end(L, SHELL_FAILED,
                   "ended after %lld steps (the setting lua.steps). A loop that is meant to go on must sleep.",
                   (long long)vm->budget);
    }
    script_refill(vm, 0);
    script_check_stop(L);
}

void script_refill(script_vm_t *vm, int64_t steps) {
    vm->steps_left = vm->steps_left + steps < vm->budget ? vm->steps_left + steps : vm->budget;
    vm->check_at = vm->steps_left > CHECK_STEPS ? vm->steps_left - CHECK_STEPS : 0;
}

void script_waited(lua_State *L, uint32_t since) {
    script_vm_t *vm = script_vm(L);
    uint32_t waited = script_millis(vm) - since;
    script_check_stop(L);
    script_spend(L, SCRIPT_PORT_STEPS);
    if (waited > 0) {
        script_refill(vm, (int64_t)waited * STEPS_A_WAITED_MS);
    }
}

void script_collect(lua_State *L) {
    script_vm_t *vm = script_vm(L);
    vm->steps_left -= (int64_t)(vm->heap.used / SCRIPT_STEP_BYTES);
    lua_gc(L, LUA_GCCOLLECT);
    vm->collect_at = (vm->heap.size + vm->heap.used) / 2;
}

void script_make_room(lua_State *L, size_t size) {
    const script_heap_t *heap = &script_vm(L)->heap;
    if (size > (heap->size - heap->used) / 4) {
        script_collect(L);
    }
}

// Calls are watched as well as instructions: each new coroutine starts its own count, and C calls run no instruction.
void script_watch(lua_State *L, lua_Debug *event) {
    script_vm_t *vm = script_vm(L);
    script_check_nesting(L);
    // At Lua's default collection rate, garbage would fill and fragment the arena.
    if (vm->heap.used > vm->collect_at) {
        script_collect(L);
    }
    script_spend(L, event->event == LUA_HOOKCOUNT ? SCRIPT_WATCH_STEPS : 1);
}
