// Diagnostics: reading the state and injecting input, as docs/contributing/device-link.md describes.
#include <stdio.h>

#include "internal.h"

static const char *const row_names[] = {
    [DIAL_ROW_NONE] = "none", [DIAL_ROW_DONE] = "done", [DIAL_ROW_QUESTION] = "question"};

// Writes the fields that diag.state and diag.dump share. They spell "no session" differently.
static void compose_common(json_writer_t *json, const app_t *app, const char *none) {
    static const char *const phases[] = {
        [DIAL_VOICE_OFF] = "off", [DIAL_VOICE_RECORDING] = "recording", [DIAL_VOICE_ROUTING] = "routing"};
    const dial_t *dial = &app->dial;
    const char *focus = dial->focus == DIAL_NONE ? none : dial_focused(dial)->id;
    const char *target = dial_voice_target(dial) != NULL ? dial_voice_target(dial)->id : "routed";
    uint8_t rows[LIMIT_SESSIONS];
    json_put_bool(json, "connected", dial_is_connected(dial));
    json_put_string(json, "screen", panel_screen_name(dial->screen));
    json_put_string(json, "focus", focus);
    json_put_string(json, "voice", phases[dial->voice.phase]);
    json_put_string(json, "voice_target", dial->voice.phase == DIAL_VOICE_OFF ? none : target);
    json_put_bool(json, "awake", dial->awake);
    json_put_number(json, "badge", dial_rows(dial, rows));
    json_put_string(json, "emit", app->report.emit);
    json_put_string(json, "sound", app->report.sound ? "beep" : "none");
    json_put_string(json, "toast", app->report.toast ? dial->toast : "");
}

static const char *slot_key(char key[16], const char *slot, const char *field) {
    (void)snprintf(key, 16, "%s_%s", slot, field);
    return key;
}

static void compose_slot(json_writer_t *json, const dial_t *dial, const char *slot) {
    static const dial_session_t absent;
    int index = dial_find(dial, DIAL_SOURCE_USB, span_of(slot));
    const dial_session_t *session = index == DIAL_NONE ? &absent : &dial->sessions[index];
    const char *state = session->working ? "working" : "idle";
    char key[16];
    json_put_string(json, slot_key(key, slot, "state"), index == DIAL_NONE ? "none" : state);
    json_put_bool(json, slot_key(key, slot, "asking"), dial_is_asking(session));
    json_put_string(json, slot_key(key, slot, "unread"), row_names[session->row]);
    json_put_bool(json, slot_key(key, slot, "stop"), (session->caps & DIAL_CAN_STOP) != 0);
    json_put_bool(json, slot_key(key, slot, "prompt"), (session->caps & DIAL_CAN_PROMPT) != 0);
}

static void compose_state(json_writer_t *json, const app_t *app, const void *subject) {
    (void)subject;
    compose_slot(json, &app->dial, "a");
    compose_slot(json, &app->dial, "b");
    compose_slot(json, &app->dial, "c");
    compose_common(json, app, "none");
}

static void compose_dump(json_writer_t *json, const app_t *app, const void *subject) {
    (void)subject;
    const dial_t *dial = &app->dial;
    compose_common(json, app, "");
    json_put_number(json, "digest", dial_digest(dial, DIAL_SOURCE_USB));
    json_begin_array(json, "sessions");
    for (int i = 0; i < dial->count; i++) {
        const dial_session_t *session = &dial->sessions[i];
        json_begin_object(json, NULL);
        json_put_string(json, "id", session->id);
        json_put_bool(json, "working", session->working);
        json_put_bool(json, "asking", dial_is_asking(session));
        json_put_bool(json, "waiting", session->request.at_terminal);
        json_put_string(json, "outcome", dial_outcome_name((dial_outcome_t)session->outcome));
        json_put_string(json, "row", row_names[session->row]);
        json_put_number(json, "caps", session->caps);
        json_put_string(json, "requestId", session->request.id);
        json_end_object(json);
    }
    json_end_array(json);

    uint8_t rows[LIMIT_SESSIONS];
    int count = dial_rows(dial, rows);
    json_begin_array(json, "rows");
    for (int i = 0; i < count; i++) {
        json_put_string(json, NULL, dial->sessions[rows[i]].id);
    }
    json_end_array(json);
}

static void compose_counters(json_writer_t *json, const app_t *app, const void *subject) {
    (void)subject;
    json_put_number(json, "frames", app->decoder.frames);
    json_put_number(json, "discarded", app->decoder.discarded);
    json_put_number(json, "corrupt", app->decoder.corrupt);
    json_put_number(json, "unknown", app->unknown);
    json_put_number(json, "refused", app->refused);
}

static void compose_grid(json_writer_t *json, const scene_surface_t *grid) {
    int columns = grid->width / SCENE_CELL_W;
    sink_t text = json_begin_string(json, "text");
    for (int i = 0; i < columns * (grid->height / SCENE_CELL_H); i++) {
        text.write(text.context, &grid->cells[i].letter, 1);
        if (i % columns == columns - 1) {
            text.write(text.context, "\n", 1);
        }
    }
    json_end_string(json);
}

static void compose_scene(json_writer_t *json, const app_t *app, const void *subject) {
    static const char *const kinds[] = {[SCENE_BOX] = "box",   [SCENE_TEXT] = "text",     [SCENE_ICON] = "icon",
                                        [SCENE_GRID] = "grid", [SCENE_BITMAP] = "bitmap", [SCENE_RIM] = "rim"};
    (void)subject;
    json_put_string(json, "screen", panel_screen_name(app->dial.screen));
    json_begin_array(json, "nodes");
    for (size_t i = 0; i < app->scene.count; i++) {
        const scene_node_t *node = &app->scene.nodes[i];
        json_begin_object(json, NULL);
        json_put_string(json, "kind", kinds[node->kind]);
        scene_rect_t rect = node->tap != DIAL_TAP_NONE ? scene_visible(&app->scene, node) : node->rect;
        json_put_number(json, "x", rect.x);
        json_put_number(json, "y", rect.y);
        json_put_number(json, "w", rect.w);
        json_put_number(json, "h", rect.h);
        if (node->kind == SCENE_TEXT) {
            json_put_string(json, "text", scene_text(&app->scene, node));
        }
        if (node->kind == SCENE_GRID) {
            compose_grid(json, &app->scene.surface);
        }
        if (node == scene_highlighted(&app->scene)) {
            json_put_bool(json, "highlighted", true);
        }
        if (node->tap != DIAL_TAP_NONE) {
            json_put_string(json, "tap", scene_text(&app->scene, node));
        }
        json_end_object(json);
    }
    json_end_array(json);
}

// Forgets every session and hub. Settings stay, and so does what the port has said.
static void reset_dial(app_t *app) {
    dial_t *dial = &app->dial;
    dial_settings_t settings = dial->settings;
    dial_device_t device = dial->device;
    touch_map_t map = dial->touch_map;
    uint32_t view = dial->view;
    if (app->covered) {
        app->guest.toggle(app->guest.context);
    }
    app->held = (app_held_t){0};
    dial_init(dial, dial->now);
    dial->view = view + 1;
    dial->settings = settings;
    dial->device = device;
    dial->touch_map = map;
    app->report = (app_report_t){0};
    app->diag_requests = 0;
}

static dial_receipt_t inject_input(app_t *app, const message_t *message) {
    if (span_is(message->t, "diag.touch")) {
        panel_refresh(app);
        app->report = (app_report_t){0};
        panel_touch(app, (int16_t)message->x, (int16_t)message->y, message->down, true);
        return DIAL_ACCEPTED;
    }
    if (span_is(message->t, "diag.key")) {
        if (message->code < 1 || message->code > BOARD_KEY_RIGHT || (uint64_t)message->modifiers > UINT8_MAX) {
            return DIAL_REFUSED;
        }
        panel_refresh(app);
        app->report = (app_report_t){0};
        keys_change(app, (board_key_t){(uint8_t)message->code, (uint8_t)message->modifiers, message->down}, true);
        return DIAL_ACCEPTED;
    }
    if (!span_is(message->t, "diag.button")) {
        return DIAL_UNKNOWN;
    }
    if (!span_is(message->button, "a") && !span_is(message->button, "b")) {
        return DIAL_REFUSED;
    }
    app->report = (app_report_t){0};
    panel_push(app, span_is(message->button, "b"), message->down, true);
    return DIAL_ACCEPTED;
}

dial_receipt_t diag_receive(app_t *app, const message_t *message) {
    dial_receipt_t receipt = DIAL_ACCEPTED;
    if (span_is(message->t, "diag.state")) {
        send_message(app, "diag.state", compose_state, NULL);
    } else if (span_is(message->t, "diag.reset")) {
        reset_dial(app);
        send_message(app, "diag.state", compose_state, NULL);
    } else if (span_is(message->t, "diag.act")) {
        app->report = (app_report_t){0};
        dial_note_alive(&app->dial, DIAL_SOURCE_USB);
        receipt = diag_act(app, message) ? DIAL_ACCEPTED : DIAL_REFUSED;
        effects_run(app);
        send_message(app, "diag.state", compose_state, NULL);
    } else if (span_is(message->t, "diag.dump")) {
        send_message(app, "diag.dump", compose_dump, NULL);
    } else if (span_is(message->t, "diag.counters")) {
        send_message(app, "diag.counters", compose_counters, NULL);
    } else if (span_is(message->t, "diag.scene")) {
        panel_refresh(app);
        send_message(app, "diag.scene", compose_scene, NULL);
    } else if (!diag_display(app, message)) {
        receipt = inject_input(app, message);
    }
    return receipt;
}
