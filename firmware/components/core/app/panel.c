// The panel: scenes go out and touches come in.
#include "crc.h"
#include "internal.h"

const char *panel_screen_name(dial_screen_t screen) {
    static const char *const names[] = {
        [DIAL_OVERVIEW] = "overview", [DIAL_AGENT] = "agent", [DIAL_QUESTION] = "question", [DIAL_INBOX] = "drawer",
        [DIAL_CONFIRM] = "confirm",   [DIAL_VOICE] = "voice", [DIAL_SETTINGS] = "settings", [DIAL_ANSWER] = "answer"};
    return names[screen];
}

// Sums up a scene, since there is no room to keep the last one for comparison.
static uint32_t scene_checksum(const scene_t *scene) {
    uint32_t crc = crc32_update(CRC32_START, scene->text, scene->text_size);
    crc = crc32_update(crc, &scene->background, sizeof scene->background);
    crc = crc32_update(crc, &scene->clip, sizeof scene->clip);
    crc = crc32_update(crc, &scene->surface.revision, sizeof scene->surface.revision);
    for (size_t i = 0; i < scene->count; i++) {
        // Padding at a node's end holds anything.
        crc = crc32_update(crc, &scene->nodes[i], offsetof(scene_node_t, clipped) + sizeof(bool));
    }
    return crc;
}

static void build_scene(app_t *app) {
    dial_t *dial = &app->dial;
    const scene_surface_t *surface = guest_sync(app).surface;
    if (surface != NULL) {
        scene_build_surface(&app->scene, dial, surface);
        return;
    }
    scene_build(&app->scene, dial);
    if (!app->scene.overflowed && dial_measured(dial, app->scene.extent)) {
        scene_build(&app->scene, dial);
    }
}

static void present_scene(app_t *app) {
    dial_t *dial = &app->dial;
    build_scene(app);
    // A new view is presented whatever its checksum, so that no collision can leave an old card on screen.
    uint32_t crc = scene_checksum(&app->scene);
    if (crc != app->scene_crc || dial->view != dial->shown_view || !app->drawn) {
        app->scene_crc = crc;
        app->drawn = app->port.present(app->port.context, &app->scene);
    }
    dial_presented(dial, dial->awake && app->drawn && !app->scene.overflowed);
}

void panel_refresh(app_t *app) {
    const dial_t *dial = &app->dial;
    present_scene(app);
    uint8_t light = dial_light(dial);
    if (light != app->light) {
        app->light = light;
        app->port.light(app->port.context, light);
    }
    if (dial->screen != app->screen) {
        app->screen = dial->screen;
        send_evidence(app, "SCREEN", panel_screen_name(dial->screen));
    }
}

// Returns the nearest pixel, even of a value that is no number.
static int nearest_pixel(float value, int pixels) {
    if (value >= (float)(pixels - 1)) {
        return pixels - 1;
    }
    return value > 0 ? (int)(value + 0.5F) : 0;
}

void panel_touch(app_t *app, int x, int y, bool down, bool injected) {
    dial_touch_t touch = {.raw = {(int16_t)x, (int16_t)y}, .down = down, .injected = injected};
    // Diagnostics speak in pixels already.
    point_t point = injected ? touch.raw : touch_map_apply(&app->dial.touch_map, touch.raw);
    touch.x = nearest_pixel(point.x, DIAL_WIDTH);
    touch.y = nearest_pixel(point.y, DIAL_HEIGHT);
    const scene_node_t *node = scene_hit(&app->scene, touch.x, touch.y);
    if (node != NULL) {
        touch.control = (dial_control_t){(dial_tap_t)node->tap, node->argument};
    }
    // A slider keeps the finger wherever it strays.
    if (touch.control.tap == DIAL_TAP_SLIDER || app->dial.pressed.tap == DIAL_TAP_SLIDER) {
        touch.control = (dial_control_t){DIAL_TAP_SLIDER, scene_slider_percent(touch.x)};
    }
    bool dismissed = down && !app->dial.input.finger.down && guest_dismiss(app);
    dial_touch(&app->dial, touch);
    if (dismissed) {
        dial_interrupt(&app->dial);
    }
}

void panel_push(app_t *app, bool b, bool down, bool injected) {
    if (app->dial.device.form != DIAL_FORM_ROUND) {
        keys_push(app, b, down, injected);
        return;
    }
    bool dismissed = down && guest_dismiss(app);
    dial_push(&app->dial, b, down, injected);
    if (dismissed) {
        dial_interrupt(&app->dial);
    }
}
