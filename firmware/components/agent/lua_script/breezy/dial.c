// The person at the dial. A script speaks through the agent's tile.
#include "breezy.h"
#include "runtime/question.h"
#include "runtime/tile.h"

static int post_tile(lua_State *L) {
    static const char *const states[] = {"done", "working", "failed", NULL};
    static const claw_phase_t phases[] = {CLAW_ANSWERED, CLAW_WORKING, CLAW_TURN_FAILED};
    script_vm_t *vm = script_vm(L);
    claw_t *claw = vm->call.claw;
    const char *text = script_check_text(L, 1);
    claw_phase_t phase = phases[luaL_checkoption(L, 2, states[0], states)];
    script_spend(L, SCRIPT_PORT_STEPS);
    // A turn has the tile until it ends, and must keep its Stop.
    if (claw->job.kind == CLAW_PROMPT) {
        claw_tile_show(claw, CLAW_WORKING, text);
        return 0;
    }
    claw_tile_set_visible(claw, true);
    if (!vm->tile_working) {
        claw_tile_begin(claw, false);
    }
    claw_tile_show(claw, phase, text);
    vm->tile_working = phase == CLAW_WORKING;
    return 0;
}

static int post_toast(lua_State *L) {
    const char *text = script_check_text(L, 1);
    script_spend(L, SCRIPT_PORT_STEPS);
    claw_tile_notice(script_vm(L)->call.claw, text);
    return 0;
}

// Leaves the question and then the options on the stack, and returns how many options there are.
static int push_options(lua_State *L) {
    script_check_text(L, 1);
    lua_settop(L, 2);
    if (lua_isnil(L, 2)) {
        lua_pushliteral(L, "Yes");
        lua_pushliteral(L, "No");
    } else {
        luaL_checktype(L, 2, LUA_TTABLE);
        lua_Unsigned count = lua_rawlen(L, 2);
        if (count < 1 || count > LIMIT_OPTIONS) {
            luaL_error(L, "a question has 1 to %d options", LIMIT_OPTIONS);
        }
        for (int i = 1; i <= (int)count; i++) {
            lua_rawgeti(L, 2, i);
            script_check_text(L, -1);
        }
    }
    lua_remove(L, 2);
    return lua_gettop(L) - 1;
}

static int ask_person(lua_State *L) {
    script_vm_t *vm = script_vm(L);
    int options = push_options(L);
    int choice = CLAW_UNANSWERED;
    sink_t why = script_why(L);
    uint32_t since = script_millis(vm);
    claw_card_t card;
    claw_card_begin(vm->call.claw, &card);
    for (int i = 0; i <= options; i++) {
        sink_put(claw_card_add(&card, i == 0 ? CARD_SINGLE : CARD_OPTION), script_check_span(L, 1 + i));
    }
    claw_status_t status = claw_card_ask(&card, &choice, why);
    script_waited(L, since);
    script_check_done(L, status == CLAW_OK || status == CLAW_DECLINED);
    if (status != CLAW_OK) {
        lua_pushnil(L);
        return 1;
    }
    lua_pushvalue(L, 2 + choice);
    lua_pushinteger(L, 1 + choice);
    return 2;
}

const breezy_function_t breezy_dial[] = {
    {"tile",
     "(text [, \"done\", \"working\" or \"failed\"]). It posts to the agent's tile, where a working script can be "
     "stopped. During a turn it is the turn's activity.",
     post_tile},
    {"toast", "(text). It shows for a moment.", post_toast},
    {"ask", "(question [, options]) -> option, its index; nil if nobody answers. Up to 6, or else Yes and No.",
     ask_person},
    {0},
};
