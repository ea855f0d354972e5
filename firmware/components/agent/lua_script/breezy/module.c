// The one table of modules, and the two things that are made from it.
#include <string.h>

#include "breezy.h"

typedef struct {
    const char *name;
    const breezy_function_t *functions;
    const char *about;
    bool flat; // its functions are breezy's own
} module_t;

static const module_t modules[] = {
    {"files", breezy_files, "Files in /root and /sd. Overwriting, removing and renaming ask first.", true},
    {"system", breezy_system, "The shell, waiting and the terminal.", true},
    {"time", breezy_time, "The clock, in the device's time zone.", false},
    {"json", breezy_json, "JSON. Its null is breezy.json.null.", false},
    {"https", breezy_https, "Web requests. Each asks first, unless the setting web.trusted lists its host.", false},
    {"pin", breezy_pin, "GPIO. Each write asks first, unless the setting pins.trusted lists the pin.", false},
    {"i2c", breezy_i2c, "An I2C bus on two pins, which ask as in pin. Data is a string of up to 64 bytes.", false},
    {"keyboard", breezy_keyboard, "The keys of the terminal that started the script.", false},
    {"led", breezy_led, "The board's own LED, if it has one.", false},
    {"sound", breezy_sound, "The speaker.", false},
    {"gfx", breezy_gfx, "A picture on the screen. 0,0 is top left, and colours are xterm's 0 to 255.", false},
    {"dial", breezy_dial, "Telling and asking the person at the dial.", false},
    {0},
};

static const char overview[] =
    "Lua 5.4 or 5.5, with string, table, math, utf8 and coroutine, and no io, os, debug or __gc. On a board integers "
    "and floats have 32 bits, and memory is some tens of KB.\n"
    "A script is ended if it runs long without waiting, so a loop that goes on must sleep.\n"
    "The global breezy holds the modules below. A function that fails or is refused raises an error.\n";

int breezy_open(lua_State *L) {
    lua_newtable(L);
    CLAW_EACH(const module_t, module, modules) {
        if (module->flat) {
            lua_pushvalue(L, -1);
        } else {
            luaL_getsubtable(L, -1, module->name);
        }
        CLAW_EACH(const breezy_function_t, function, module->functions) {
            lua_pushcfunction(L, function->run);
            lua_setfield(L, -2, function->name);
        }
        lua_pop(L, 1);
    }
    lua_getfield(L, -1, "json");
    lua_pushlightuserdata(L, NULL);
    lua_setfield(L, -2, "null");
    lua_pop(L, 1);
    return 1;
}

bool breezy_push_metatable(lua_State *L, const char *name) {
    if (luaL_getmetatable(L, name) != LUA_TNIL) {
        return false;
    }
    lua_pop(L, 1);
    lua_newtable(L);
    lua_pushstring(L, name);
    lua_setfield(L, -2, "__metatable");
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, name); // last, so that running out of memory leaves none that is unprotected
    return true;
}

bool breezy_explain(const char *name, sink_t out) {
    name += strstr(name, "breezy.") == name ? strlen("breezy.") : 0;
    CLAW_EACH(const module_t, module, modules) {
        if (strcmp(module->name, name) != 0) {
            continue;
        }
        sink_print(out, "%s\n", module->about);
        CLAW_EACH(const breezy_function_t, function, module->functions) {
            sink_print(out, "breezy.%s%s%s%s\n", module->flat ? "" : name, module->flat ? "" : ".", function->name,
                       function->about);
        }
        return true;
    }
    sink_print(out, "%s", name[0] == '\0' ? overview : "There is no such module. These there are:\n");
    CLAW_EACH(const module_t, module, modules) {
        sink_print(out, "%s:", module->name);
        CLAW_EACH(const breezy_function_t, function, module->functions) {
            sink_print(out, " %s", function->name);
        }
        sink_print(out, "%s\n", module->flat ? " (directly in breezy)" : "");
    }
    return name[0] == '\0';
}
