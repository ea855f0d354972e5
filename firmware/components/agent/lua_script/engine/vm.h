// One run of the interpreter.
//
// All of it lies in the arena, so it needs no closing. A script that passes a limit is ended by a jump out of the
// interpreter, which no pcall, coroutine or __close can intercept. That is safe because nothing is held open while Lua
// runs or allocates, but for what script_run closes: the file being compiled and the picture.
#pragma once

#include <lauxlib.h>
#include <lua.h>
#include <setjmp.h>

#include "heap.h"
#include "pattern.h"
#include "runtime/state.h"
#include "script.h"
#include "shell/gfx.h"
#include "shell/state.h"

_Static_assert(LUA_VERSION_NUM >= 504, "Lua 5.4 or later is needed");

#define SCRIPT_SPOOL CLAW_TMP "/lua-body"

// What a call of the port is charged, in steps, and how many bytes of copying or collecting make one.
#define SCRIPT_PORT_STEPS 200
#define SCRIPT_STEP_BYTES 16

// How many instructions pass between calls of script_watch.
#define SCRIPT_WATCH_STEPS 100

typedef struct {
    script_t *script;
    shell_call_t call;   // its err leads to why
    shell_scope_t scope; // a copy, so that a script's cd ends with it
    sink_t err;
    text_buffer_t why;
    char why_bytes[320];
    char folder[CLAW_PATH_BYTES]; // of the script, for require

    script_heap_t heap;
    size_t collect_at;
    int64_t budget, steps_left, check_at;
    uint32_t began;
    uintptr_t stack_top;
    jmp_buf end;
    int status;

    claw_file_t source; // its claw is NULL unless it is open
    gfx_t *gfx;
    void *gfx_memory;
    size_t gfx_size;

    struct {
        char *bytes;
        size_t size, capacity;
        bool full;
    } gathered;
    script_trail_t trail;
    claw_i2c_t bus; // its hz is zero while it is closed
    uint64_t driven_pins;
    uint32_t spools; // counts the bodies that went to SCRIPT_SPOOL
    bool tile_working;
} script_vm_t;

// vm.c

// Leases the arena, and calls main with the subject as a light userdata. Returns the exit status.
int script_run(shell_call_t *call, lua_CFunction main, void *subject);

script_vm_t *script_vm(lua_State *L);

// Says why to the person and ends the run.
_Noreturn void script_end(lua_State *L, int status, const char *format, ...) PRINTF_LIKE(3);

// Calls the function that lies below its arguments. Returns false after telling the person of an error.
bool script_try(lua_State *L, int arguments);

// Tells the person of the error on top of the stack, and pops it.
void script_report(lua_State *L, int status);

// Runs what a load with this status has pushed, and prints its results. It drops the rest of the stack.
void script_run_and_print(lua_State *L, int status);

// budget.c

uint32_t script_millis(const script_vm_t *vm);
void script_watch(lua_State *L, lua_Debug *event);
void script_check_nesting(lua_State *L);
void script_check_stop(lua_State *L);
void script_spend(lua_State *L, int64_t steps);
void script_refill(script_vm_t *vm, int64_t steps);

// Gives steps back for the time since a wait began.
void script_waited(lua_State *L, uint32_t since);

void script_collect(lua_State *L);

// Collects before a large allocation, for which Lua's buffers would not.
void script_make_room(lua_State *L, size_t size);

// values.c

span_t script_check_span(lua_State *L, int index);
const char *script_check_text(lua_State *L, int index); // UTF-8 with no zero byte
int script_check_range(lua_State *L, int index, int least, int most);
int script_opt_range(lua_State *L, int index, int least, int most, int absent);
void script_check_path(lua_State *L, int index, char path[CLAW_PATH_BYTES]);

// Charges for a call of the port, and returns the emptied sink for its why.
sink_t script_why(lua_State *L);

// Raises what was said to why or to the call's err, unless the call went well.
void script_check_done(lua_State *L, bool done);

// Returns a sink that fills a string and never raises an error, so it may be used while something is open.
sink_t script_gather(lua_State *L);
void script_push_gathered(lua_State *L);

// load.c

// Each raises an error unless code that may have come from a file that a model wrote is allowed to run.
void script_check_may_run(lua_State *L, span_t text);
void script_check_may_run_input(lua_State *L);

// Each pushes a function, or a message, and returns Lua's status. The path is not checked.
int script_load_text(lua_State *L, span_t text, const char *name);
int script_load_argument(lua_State *L, claw_call_t *tool, const char *name);
int script_load_file(lua_State *L, const char *path, const char *name);
int script_load_input(lua_State *L);

// Is script_load_file for the path at an index, which must be one of the user's.
int script_load_user_file(lua_State *L, int index);

extern const luaL_Reg script_loaders[];

// library.c and pattern.c

void script_open_libraries(lua_State *L);
int script_print(lua_State *L);

// A guard is a closure over the library's own function, which this calls.
int script_pass_on(lua_State *L);
extern const luaL_Reg script_pattern_guards[];
