// LVGL's display: strips of pixels go to the panel, or to a screenshot.
#include "render.h"

#include <stdalign.h>

#include "lvgl_private.h"
#include "nodes.h"
#include "pool.h"

static alignas(LV_DRAW_BUF_ALIGN) uint8_t strips[2][RENDER_STRIP_BYTES];

static struct {
    render_panel_t panel;
    lv_display_t *display;
    sink_t shot;  // takes the strips in place of the panel while it is set
    bool sending; // the panel still has a strip
    bool failed;  // the panel missed a strip, so what it shows is not known
    uint32_t updates, pixels;
} render;

static void widen_to_even(lv_event_t *event) {
    lv_area_t *area = lv_event_get_invalidated_area(event);
    *area = (lv_area_t){area->x1 & ~1, area->y1 & ~1, area->x2 | 1, area->y2 | 1};
}

static void finish_strip(void) {
    if (render.sending && !render.panel.wait(render.panel.context)) {
        render.failed = true;
    }
    render.sending = false;
}

// LVGL draws the next strip in the other buffer, which is free because its own strip was finished first.
static void send_strip(lv_display_t *display, const lv_area_t *area, uint8_t *pixels) {
    uint32_t count = lv_area_get_size(area);
    finish_strip();
    if (render.shot.write != NULL) {
        render.shot.write(render.shot.context, pixels, count * sizeof(uint16_t));
    } else if (!render.failed) {
        scene_rect_t window = {(int16_t)area->x1, (int16_t)area->y1, (int16_t)lv_area_get_width(area),
                               (int16_t)lv_area_get_height(area)};
        lv_draw_sw_rgb565_swap(pixels, count);
        render.sending = render.panel.draw(render.panel.context, window, pixels);
        render.failed = !render.sending;
        render.pixels += render.sending ? count : 0;
    }
    lv_display_flush_ready(display);
}

static void invalidate_all(void) {
    lv_obj_invalidate(lv_display_get_screen_active(render.display));
}

static bool present(void *context, const scene_t *scene) {
    (void)context;
    nodes_show(render.display, scene);
    if (render.failed) {
        invalidate_all();
        render.failed = false;
    }
    uint32_t before = render.pixels;
    lv_refr_now(render.display);
    finish_strip();
    render.updates += render.pixels != before;
    return !render.failed;
}

// Every supported processor is little-endian, as a screenshot is.
static void shoot(void *context, sink_t pixels) {
    (void)context;
    render.shot = pixels;
    invalidate_all();
    lv_refr_now(render.display);
    render.shot = (sink_t){0};
}

static app_display_t measure(void *context) {
    (void)context;
    return (app_display_t){.width = (uint16_t)render.panel.width,
                           .height = (uint16_t)render.panel.height,
                           .updates = render.updates,
                           .pixels = render.pixels,
                           .pool = LV_MEM_SIZE,
                           .pool_peak = pool_peak()};
}

void render_init(const render_panel_t *panel, app_port_t *port) {
    render.panel = *panel;
    render.failed = true; // Nothing has been sent yet.
    lv_init();
    render.display = lv_display_create(panel->width, panel->height);
    lv_display_set_buffers(render.display, strips[0], strips[1], sizeof strips[0], LV_DISPLAY_RENDER_MODE_PARTIAL);
    lv_display_set_flush_cb(render.display, send_strip);
    if (!panel->odd_windows) {
        lv_display_add_event_cb(render.display, widen_to_even, LV_EVENT_INVALIDATE_AREA, NULL);
    }
    nodes_create(render.display);
    port->present = present;
    port->shoot = shoot;
    port->measure = measure;
}
