// Diagnostics of a port that draws pixels: screenshots, and what drawing costs.
#include "internal.h"

typedef struct {
    app_t *app;
    uint32_t bytes;
} shot_t;

static void send_pixels(void *context, const void *pixels, size_t size) {
    shot_t *shot = context;
    for (size_t at = 0; at < size; at += LIMIT_FRAME_PAYLOAD_BYTES) {
        size_t part = size - at < LIMIT_FRAME_PAYLOAD_BYTES ? size - at : LIMIT_FRAME_PAYLOAD_BYTES;
        send_frame(shot->app, FRAME_SHOT, (const uint8_t *)pixels + at, part);
    }
    shot->bytes += (uint32_t)size;
}

static void compose_shot_end(json_writer_t *json, const app_t *app, const void *subject) {
    app_display_t display = app->port.measure(app->port.context);
    json_put_number(json, "w", display.width);
    json_put_number(json, "h", display.height);
    json_put_number(json, "bytes", ((const shot_t *)subject)->bytes);
}

static void compose_display(json_writer_t *json, const app_t *app, const void *subject) {
    (void)subject;
    app_display_t display = app->port.measure(app->port.context);
    json_put_number(json, "w", display.width);
    json_put_number(json, "h", display.height);
    json_put_number(json, "updates", display.updates);
    json_put_number(json, "pixels", display.pixels);
    json_put_number(json, "pool", display.pool);
    json_put_number(json, "pool_peak", display.pool_peak);
}

bool diag_display(app_t *app, const message_t *message) {
    bool shoot = span_is(message->t, "diag.shot");
    if (app->port.shoot == NULL || !(shoot || span_is(message->t, "diag.display"))) {
        return false;
    }
    panel_refresh(app);
    if (shoot) {
        shot_t shot = {.app = app};
        app->port.shoot(app->port.context, (sink_t){send_pixels, &shot});
        send_message(app, "diag.shot.end", compose_shot_end, &shot);
    } else {
        send_message(app, "diag.display", compose_display, NULL);
    }
    return true;
}
