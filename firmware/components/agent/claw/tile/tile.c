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

static void tell_text(app_t *app, const char *t, const char *text, bool quiet) {
    claw_tile_tell(app, t, &(message_t){.text = span_of(text), .message = span_of(text), .quiet = quiet});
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

static bool is_routing_here(const dial_t *dial) {
    return dial->voice.phase == DIAL_VOICE_ROUTING && !dial->voice.routed && dial_focused(dial) == own_session(dial);
}

// Returns the milliseconds for which turn messages must be held back, since they would close the voice screen.
static uint32_t words_left(const claw_t *claw, const dial_t *dial) {
    if (!is_routing_here(dial)) {
        return 0;
    }
    uint32_t span = dial_transcript_ms(dial);
    uint32_t shown = dial->voice.transcript[0] != '\0' ? dial->now - claw_state(claw)->tile.heard_at : 0;
    return shown < span ? span - shown : 0;
}

static void sync_turn(claw_t *claw, app_t *app) {
    const claw_tile_view_t *view = &claw->shared.view;
    if (view->turn != claw_state(claw)->tile.turn) {
        tell_text(app, "turn.done", "", false);
        tell_text(app, "turn.started", "", false);
    }
    if (view->phase == CLAW_WORKING) {
        tell_text(app, "turn.started", view->line, false);
    } else if (view->phase == CLAW_CANCELLED) {
        tell_text(app, "turn.done", "", false);
    } else {
        // A failure is the recap too, since the toast is gone before someone who was away can read it.
        tell_text(app, "summary", view->line, view->quiet);
    }
    if (view->phase == CLAW_TURN_FAILED) {
        tell_text(app, "turn.error", view->line, false);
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
    uint32_t next = 0;
    claw_lock(claw);
    if (sync_presence(claw, app)) {
        next = words_left(claw, &app->dial);
        if (next == 0 && view->change != claw_state(claw)->tile.change) {
            sync_turn(claw, app);
        }
        if (next == 0) {
            claw_tile_sync_question(claw, app);
        }
    }
    if (view->notice[0] != '\0') {
        app_wake(app);
        app_toast(app, view->notice);
        view->notice[0] = '\0';
    }
    bool awaited = claw_tile_write_roster(claw, &app->dial);
    claw_unlock(claw);
    if (awaited) {
        claw->port.wake(claw->port.context);
    }
    claw_console_flush(claw, app);
    if (!app_is_linked(app)) {
        claw_queue_drop_partial(claw);
    }
    // The dial gives up on a source that is silent.
    return tick_modules(claw, app, next > 0 ? next : claw_state(claw)->tile.linked ? LIMIT_PING_MS : UINT32_MAX);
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

static void on_effect(void *context, app_t *app, const effect_t *effect) {
    if (effect->kind == EFFECT_CARD_GET) {
        claw_tile_serve_card(context, app, effect);
    } else if (effect->kind == EFFECT_ANSWER) {
        claw_tile_answer(context, effect);
    } else if (effect->kind == EFFECT_STOP) {
        stop_turn(context);
    } else if (effect->kind == EFFECT_PROMPT) {
        claw_job_t job = {.channel = &voice_channel, .kind = CLAW_PROMPT, .text = app_prompt(app)};
        if (claw_post(context, &job) != CLAW_OK) {
            app_toast(app, "claw is busy. Try again soon");
        }
    }
}

static void hear_words(claw_t *claw, app_t *app, span_t words) {
    const dial_t *dial = &app->dial;
    bool awaited = dial->voice.phase == DIAL_VOICE_ROUTING && dial->voice.transcript[0] == '\0' &&
                   own_session(dial) != NULL && (dial->voice.routed || is_routing_here(dial));
    if (!awaited || words.size == 0) {
        return;
    }
    if (claw_post(claw, &(claw_job_t){.channel = &voice_channel, .kind = CLAW_PROMPT, .text = words}) != CLAW_OK) {
        tell_text(app, "voice.error", "claw is busy. Try again soon", false);
        return;
    }
    claw_state(claw)->tile.heard_at = dial->now;
    claw_tile_tell(app, "voice.transcript", &(message_t){.text = words});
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
    } else if (span_is(message->t, "voice.transcript") && span_is(message->id, CLAW_SESSION_ID)) {
        hear_words(claw, app, message->text);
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
