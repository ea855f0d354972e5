#include "scene.h"

#include <string.h>

#include "compact.h"
#include "screens.h"

static void draw_screen(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    switch (dial->screen) {
    case DIAL_OVERVIEW:
        screen_overview(canvas);
        break;
    case DIAL_AGENT:
        screen_tile(canvas);
        break;
    case DIAL_QUESTION:
        screen_card(canvas);
        break;
    case DIAL_ANSWER:
        screen_answer(canvas);
        break;
    case DIAL_INBOX:
        screen_inbox(canvas);
        break;
    case DIAL_CONFIRM:
        screen_confirm(canvas);
        break;
    case DIAL_VOICE:
        screen_voice(canvas);
        break;
    case DIAL_SETTINGS:
        if (dial->calibration.stage != CALIBRATION_OFF) {
            screen_calibration(canvas);
        } else if (dial->selftest.running) {
            screen_selftest(canvas);
        } else {
            (dial->brightness_page ? screen_brightness : screen_settings)(canvas);
        }
        break;
    }
}

static canvas_t start_scene(scene_t *scene, const dial_t *dial) {
    memset(scene, 0, sizeof *scene);
    scene->text_size = 1; // Nodes with no text share the empty string at the start.
    scene->next_frame_ms = SCENE_STILL;
    return (canvas_t){.scene = scene, .dial = dial};
}

// A card shows a toast where it covers no text. The screen after a card starts with no controls.
static void finish_scene(canvas_t *canvas) {
    const dial_t *dial = canvas->dial;
    if (dial->toast[0] != '\0' && !dial_shows_pages(dial)) {
        (dial->device.form == DIAL_FORM_ROUND ? screen_toast : compact_toast)(canvas);
    }
    for (size_t i = 0; i < canvas->scene->count && dial_is_guarded(dial); i++) {
        canvas->scene->nodes[i].tap = DIAL_TAP_NONE;
    }
}

void scene_build(scene_t *scene, const dial_t *dial) {
    canvas_t canvas = start_scene(scene, dial);
    (dial->device.form == DIAL_FORM_ROUND ? draw_screen : compact_screen)(&canvas);
    finish_scene(&canvas);
}

void scene_build_surface(scene_t *scene, const dial_t *dial, const scene_surface_t *surface) {
    canvas_t canvas = start_scene(scene, dial);
    screen_surface(&canvas, surface);
    finish_scene(&canvas);
}

const scene_node_t *scene_highlighted(const scene_t *scene) {
    return scene->highlight > 0 ? &scene->nodes[scene->highlight - 1] : NULL;
}

const char *scene_text(const scene_t *scene, const scene_node_t *node) {
    return scene->text + node->text;
}

// The clip is as wide as anything in it, so it cuts only tops and bottoms.
scene_rect_t scene_visible(const scene_t *scene, const scene_node_t *node) {
    scene_rect_t rect = node->rect;
    if (node->clipped) {
        int bottom = rect.y + rect.h;
        int clip_bottom = scene->clip.y + scene->clip.h;
        rect.y = (int16_t)(rect.y > scene->clip.y ? rect.y : scene->clip.y);
        rect.h = (int16_t)((bottom < clip_bottom ? bottom : clip_bottom) - rect.y);
    }
    return rect;
}

const scene_node_t *scene_hit(const scene_t *scene, int x, int y) {
    for (int i = scene->count - 1; i >= 0; i--) {
        const scene_node_t *node = &scene->nodes[i];
        scene_rect_t rect = scene_visible(scene, node);
        if (node->tap != DIAL_TAP_NONE && x >= rect.x && x < rect.x + rect.w && y >= rect.y && y < rect.y + rect.h) {
            return node;
        }
    }
    return NULL;
}
