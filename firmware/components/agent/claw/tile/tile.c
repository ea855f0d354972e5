// The agent as a source of the dial. It speaks the hub's messages, so the reducer treats it as it does any session.
#include "internal.h"

#include <string.h>

#include "runtime/clock.h"

static const claw_channel_t voice_channel = {.name = "voice"};

void claw_tile_tell(app_t *app, const char *t, message_t *message) {
    message->t = span_of(t);
    message->id = span_of(CLAW_SESSION_ID);
    dial_receive(&app->dial, DIAL_SOURCE_RESIDENT, message);
}

static void tell_turn(app_t *app, const char *t, const char *text, const char *outcome, bool quiet) {
    claw_tile_tell(app, t, &(message_t){.text = span_of(text), .outcome = span_of(outcome), .quiet = quiet});
}

static const dial_session_t *own_session(const dial_t *dial) {
    int index = dial_find(dial, DIAL_SOURCE_RESIDENT, span_of(CLAW_SESSION_ID));
    return index == DIAL_NONE ? NULL : &dial->sessions[index];
}

// Makes the tile come or go, and reports whether it is there. With no room it comes once a session has left.
static bool sync_presence(claw_t *claw, app_t *app) {
    const claw_tile_view_t *view = &claw->shared.view;
    claw_tile_state_t *tile = &claw_state(claw)->tile;
    bool busy = claw->shared.asking.serial != 0 || (view->visible && view->change != tile->change);
    bool reset = tile->linked && !app->dial.sources[DIAL_SOURCE_RESIDENT].connected;
    tile->dismissed = (tile->dismissed || reset) && !busy;
    tile->linked = (view->visible || busy) && !tile->dismissed;
    if (!tile->linked) {
        tile->change = view->change;
        tile->turn = view->turn;
        dial_lose_source(&app->dial, DIAL_SOURCE_RESIDENT);
    } else if (own_session(&app->dial) == NULL) {
        message_t hello = {.proto = LIMIT_PROTO,
                           .app = span_of("agent-dial"),
                           .name = span_of("claw"),
                           .harness = span_of("claw"),
                           .caps = DIAL_CAN_ANSWER | DIAL_CAN_APPROVE | DIAL_CAN_STOP | DIAL_CAN_PROMPT};
        claw_tile_tell(app, "welcome", &hello);
        claw_tile_tell(app, "agent", &hello);
        tile->serial = 0;
    }
    dial_note_alive(&app->dial, DIAL_SOURCE_RESIDENT);
    return own_session(&app->dial) != NULL;
}

static void sync_turn(claw_t *claw, app_t *app) {
    const claw_tile_view_t *view = &claw->shared.view;
    if (view->turn != claw_state(claw)->tile.turn) {
        tell_turn(app, "turn.done", "", "", false);
        tell_turn(app, "turn.started", "", "", false);
    }
    if (view->phase == CLAW_WORKING) {
        tell_turn(app, "turn.started", view->line, "", false);
    } else if (view->phase == CLAW_CANCELLED) {
        tell_turn(app, "turn.done", "", "stopped", false);
    } else {
        bool asks = view->phase == CLAW_ASKED_BACK;
        const char *outcome = view->phase == CLAW_TURN_FAILED ? "failed" : asks ? "question" : "done";
        tell_turn(app, "summary", view->line, outcome, view->quiet);
    }
    claw_state(claw)->tile.turn = view->turn;
    claw_state(claw)->tile.change = view->change;
}

static uint32_t tick_modules(claw_t *claw, app_t *app, uint32_t next) {
    CLAW_EACH_MODULE(claw, module) {
        uint32_t due = module->tick != NULL ? module->tick(claw, app) : next;
        next = due < next ? due : next;
    }
    return next;
}

static uint32_t poll_tile(void *context, app_t *app) {
    claw_t *claw = context;
    claw_tile_view_t *view = &claw->shared.view;
    claw_lock(claw);
    if (sync_presence(claw, app)) {
        if (view->change != claw_state(claw)->tile.change) {
            sync_turn(claw, app);
        }
        claw_tile_sync_question(claw, app);
    }
    if (view->notice[0] != '\0') {
        app_wake(app);
        app_toast(app, view->notice);
        view->notice[0] = '\0';
    }
    claw_unlock(claw);
    claw_console_flush(claw, app);
    if (!app_is_linked(app)) {
        claw_queue_drop_partial(claw);
    }
    // The dial gives up on a source that is silent.
    return tick_modules(claw, app, claw_state(claw)->tile.linked ? LIMIT_PING_MS : UINT32_MAX);
}

// Only the turn that the person saw is stopped, and not one that has begun since.
static void stop_turn(claw_t *claw) {
    claw_lock(claw);
    const claw_tile_view_t *view = &claw->shared.view;
    if (view->phase == CLAW_WORKING && view->turn == claw_state(claw)->tile.turn) {
        claw->shared.queue.stopped = true;
    }
    claw_unlock(claw);
    claw->port.wake(claw->port.context);
}

static void post_prompt(claw_t *claw, app_t *app, span_t text) {
    if (claw_post(claw, &(claw_job_t){.channel = &voice_channel, .kind = CLAW_PROMPT, .text = text}) != CLAW_OK) {
        app_toast(app, "claw is busy. Try again soon");
    }
}

static void on_effect(void *context, app_t *app, const effect_t *effect) {
    if (effect->kind == EFFECT_CARD_GET) {
        claw_tile_serve_card(context, app, effect);
    } else if (effect->kind == EFFECT_ANSWER) {
        claw_tile_answer(context, effect);
    } else if (effect->kind == EFFECT_STOP) {
        stop_turn(context);
    } else if (effect->kind == EFFECT_PROMPT) {
        post_prompt(context, app, app_prompt(app, effect));
    }
}

static bool on_message(void *context, app_t *app, const message_t *message) {
    claw_t *claw = context;
    if (!app_is_linked(app)) {
        return false;
    }
    if (span_is(message->t, "welcome") && message->time > 0) {
        claw->port.offer_utc(claw->port.context, message->time);
        claw_clock_offer_zone(claw, message->zone);
        claw->port.wake(claw->port.context);
        claw_queue_drop_partial(claw);
        claw_state(claw)->tile.dismissed = false;
    } else if (span_is(message->t, "voice.transcript") && span_is(message->id, CLAW_SESSION_ID) && !message->preview &&
               dial_claim_recording(&app->dial)) {
        post_prompt(claw, app, message->text);
    }
    CLAW_EACH_MODULE(claw, module) {
        if (module->on_message != NULL && module->on_message(claw, app, message)) {
            return true;
        }
    }
    return claw_console_receive(claw, app, message);
}

void claw_attach(claw_t *claw, app_t *app) {
    claw_state(claw)->tile = (claw_tile_state_t){0};
    app_attach(app, DIAL_SOURCE_RESIDENT,
               &(app_source_t){.context = claw, .on_effect = on_effect, .on_message = on_message, .poll = poll_tile});
}
