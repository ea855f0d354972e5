// The module breezy. Each function's entry both binds it and documents it, so the reference cannot drift.
#pragma once

#include "../engine/vm.h"

typedef struct {
    const char *name;
    const char *about; // follows the name: the arguments, the results, and what else there is to know
    lua_CFunction run;
} breezy_function_t;

// Each ends with an entry that has no name.
extern const breezy_function_t breezy_files[], breezy_system[], breezy_time[], breezy_json[], breezy_https[],
    breezy_pin[], breezy_i2c[], breezy_keyboard[], breezy_led[], breezy_sound[], breezy_gfx[], breezy_dial[];

int breezy_open(lua_State *L);

// Writes one module's reference, or for "" the overview. Returns false after saying which modules there are.
bool breezy_explain(const char *module, sink_t out);

// Pushes a metatable that no script can get at, since one that could would add a finalizer. Returns true if it is new.
bool breezy_push_metatable(lua_State *L, const char *name);

// Pushes a run of the bytes of a file, whose path is not checked.
void breezy_push_file(lua_State *L, const char *path, claw_extent_t extent);
