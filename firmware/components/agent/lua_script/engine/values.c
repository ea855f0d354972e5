// Arguments, errors and strings on their way between Lua and the firmware.
#include <string.h>

#include "vm.h"

span_t script_check_span(lua_State *L, int index) {
    span_t span = {0};
    span.bytes = luaL_checklstring(L, index, &span.size);
    return span;
}

const char *script_check_text(lua_State *L, int index) {
    span_t text = script_check_span(L, index);
    for (size_t at = 0, size = 0; at < text.size; at += size) {
        uint32_t code = 0;
        size = utf8_decode((span_t){text.bytes + at, text.size - at}, &code);
        luaL_argcheck(L, code != 0 && (code != UTF8_REPLACEMENT || size > 1), index,
                      "UTF-8 with no zero byte expected");
    }
    return text.bytes;
}

int script_check_range(lua_State *L, int index, int least, int most) {
    lua_Integer value = luaL_checkinteger(L, index);
    if (value < least || value > most) {
        luaL_argerror(L, index, lua_pushfstring(L, "%d to %d expected", least, most));
    }
    return (int)value;
}

int script_opt_range(lua_State *L, int index, int least, int most, int absent) {
    return lua_isnoneornil(L, index) ? absent : script_check_range(L, index, least, most);
}

void script_check_path(lua_State *L, int index, char path[CLAW_PATH_BYTES]) {
    const char *word = script_check_text(L, index);
    if (claw_starts_at_home(span_of(word))) {
        script_check_done(L, claw_user_path(span_of(word), path, script_why(L)) == CLAW_OK);
        return;
    }
    script_why(L);
    script_check_done(L, shell_path(&script_vm(L)->call, word, path));
}

sink_t script_why(lua_State *L) {
    script_vm_t *vm = script_vm(L);
    script_spend(L, SCRIPT_PORT_STEPS);
    vm->why = text_buffer(vm->why_bytes, sizeof vm->why_bytes);
    return vm->call.err;
}

void script_check_done(lua_State *L, bool done) {
    static const char signature[] = "sh: ";
    script_check_stop(L);
    if (!done) {
        const char *why = script_vm(L)->why_bytes;
        span_t reason = span_trim(span_of(why + (strstr(why, signature) == why ? strlen(signature) : 0)));
        luaL_error(L, "%s", lua_pushlstring(L, reason.bytes, reason.size));
    }
}

static bool resize_gathered(script_vm_t *vm, size_t capacity) {
    char *bytes = script_heap_resize(&vm->heap, vm->gathered.bytes, vm->gathered.capacity, capacity);
    if (bytes == NULL && capacity > 0) {
        return false;
    }
    vm->gathered.bytes = bytes;
    vm->gathered.capacity = capacity;
    return true;
}

// Collecting raises no error and runs no script, since a script can have no finalizer.
static void write_gathered(void *context, const void *bytes, size_t size) {
    script_vm_t *vm = script_vm(context);
    size_t needed = vm->gathered.size + size;
    if (!vm->gathered.full && needed > vm->gathered.capacity && !resize_gathered(vm, needed + needed / 4)) {
        script_collect(context);
        vm->gathered.full = !resize_gathered(vm, needed + needed / 4);
    }
    if (!vm->gathered.full && size > 0) {
        memcpy(vm->gathered.bytes + vm->gathered.size, bytes, size);
        vm->gathered.size = needed;
    }
}

sink_t script_gather(lua_State *L) {
    script_vm_t *vm = script_vm(L);
    resize_gathered(vm, 0);
    vm->gathered.size = 0;
    vm->gathered.full = false;
    return (sink_t){write_gathered, L};
}

void script_push_gathered(lua_State *L) {
    script_vm_t *vm = script_vm(L);
    if (vm->gathered.full) {
        script_gather(L);
        luaL_error(L, "not enough memory for the result. Take it in pieces, or through a file.");
    }
    resize_gathered(vm, vm->gathered.size);
    lua_pushlstring(L, vm->gathered.size > 0 ? vm->gathered.bytes : "", vm->gathered.size);
    script_gather(L);
}
