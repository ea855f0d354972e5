// Frames on their way to the hub.
#include <stdio.h>
#include <string.h>

#include "internal.h"

// Gathers a frame's many small pieces, so that most frames reach the port in one call.
typedef struct {
    const app_port_t *port;
    size_t size;
    uint8_t bytes[256];
} batch_t;

static void batch_flush(batch_t *batch) {
    if (batch->size > 0) {
        batch->port->send(batch->port->context, batch->bytes, batch->size);
        batch->size = 0;
    }
}

static void batch_write(void *context, const void *bytes, size_t size) {
    batch_t *batch = context;
    if (batch->size + size > sizeof batch->bytes) {
        batch_flush(batch);
    }
    if (size > sizeof batch->bytes) {
        batch->port->send(batch->port->context, bytes, size);
    } else {
        memcpy(batch->bytes + batch->size, bytes, size);
        batch->size += size;
    }
}

static void append_to_frame(void *context, const void *bytes, size_t size) {
    frame_append(context, bytes, size);
}

static size_t write_message(sink_t sink, const app_t *app, const char *t, compose_t compose, const void *subject) {
    json_writer_t json = {.sink = sink};
    json_begin_object(&json, NULL);
    json_put_string(&json, "t", t);
    compose(&json, app, subject);
    json_end_object(&json);
    return json.size;
}

void send_message(app_t *app, const char *t, compose_t compose, const void *subject) {
    batch_t batch = {.port = &app->port};
    frame_writer_t frame;
    size_t size = write_message((sink_t){0}, app, t, compose, subject);
    if (frame_begin(&frame, (sink_t){batch_write, &batch}, FRAME_JSON, size)) {
        write_message((sink_t){append_to_frame, &frame}, app, t, compose, subject);
        frame_end(&frame);
        batch_flush(&batch);
    }
}

void send_frame(app_t *app, uint8_t type, const void *payload, size_t size) {
    batch_t batch = {.port = &app->port};
    frame_write((sink_t){batch_write, &batch}, type, payload, size);
    batch_flush(&batch);
}

void app_log(app_t *app, const char *line, size_t size) {
    if (app_is_linked(app)) {
        send_frame(app, FRAME_LOG, line, size < LIMIT_LOG_LINE_BYTES ? size : LIMIT_LOG_LINE_BYTES);
    }
}

void send_evidence(app_t *app, const char *topic, const char *fact) {
    char line[96];
    if (snprintf(line, sizeof line, "AD_%s %s", topic, fact) > 0) {
        app_log(app, line, strlen(line));
    }
}
