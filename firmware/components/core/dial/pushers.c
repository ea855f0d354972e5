#include "pushers.h"

#include "contract_limits.h"

enum {
    PHASE_ALONE,      // the first is down, and any second came too late to join it
    PHASE_CHORD,      // both are down
    PHASE_OWES_ENTER, // once both are up
    PHASE_OWES_CLICK, // the first's, once both are up
    PHASE_SPENT,      // nothing more until both are up
};

bool pushers_idle(const pushers_t *pushers) {
    return !pushers->down[0] && !pushers->down[1];
}

bool pushers_holding(const pushers_t *pushers) {
    return pushers->phase == PHASE_CHORD;
}

push_t pushers_poll(pushers_t *pushers, uint32_t now) {
    if (!pushers_holding(pushers) || now - pushers->second_at < LIMIT_CHORD_BACK_MS) {
        return PUSH_NONE;
    }
    pushers->phase = PHASE_SPENT;
    return PUSH_BACK;
}

static void pusher_pressed(pushers_t *pushers, bool right, uint32_t now) {
    if (!pushers->down[!right]) {
        pushers->phase = PHASE_ALONE;
        pushers->first = right;
        pushers->first_at = now;
    } else if (pushers->phase == PHASE_ALONE && now - pushers->first_at <= LIMIT_CHORD_JOIN_MS) {
        pushers->phase = PHASE_CHORD;
        pushers->first = pushers->first && now != pushers->first_at; // a tie goes to the left
        pushers->second_at = now;
    }
}

static push_t pusher_released(pushers_t *pushers, bool right, uint32_t now) {
    if (pushers->phase == PHASE_CHORD) {
        pushers->phase = now - pushers->second_at >= LIMIT_CHORD_ENTER_MS ? PHASE_OWES_ENTER : PHASE_OWES_CLICK;
    } else if (pushers->phase == PHASE_ALONE && right == pushers->first) {
        bool clicked = pushers_idle(pushers) && now - pushers->first_at <= LIMIT_CLICK_MS;
        pushers->phase = clicked ? PHASE_OWES_CLICK : PHASE_SPENT;
    }
    if (!pushers_idle(pushers) || pushers->phase == PHASE_SPENT) {
        return PUSH_NONE;
    }
    if (pushers->phase == PHASE_OWES_ENTER) {
        return PUSH_ENTER;
    }
    return pushers->first ? PUSH_RIGHT : PUSH_LEFT;
}

push_t pushers_change(pushers_t *pushers, bool right, bool down, uint32_t now) {
    if (pushers->down[right] == down) {
        return PUSH_NONE;
    }
    pushers->down[right] = down;
    if (!down) {
        return pusher_released(pushers, right, now);
    }
    pusher_pressed(pushers, right, now);
    return PUSH_NONE;
}
