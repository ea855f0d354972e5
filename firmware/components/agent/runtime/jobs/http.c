#include "runtime/http.h"

#include <string.h>

#include "runtime/state.h"

static void count_body(void *total, const void *bytes, size_t size) {
    (void)bytes;
    *(uint32_t *)total += (uint32_t)size;
}

// Gathers a body's small pieces in claw->chunk, since each write is a TLS record.
typedef struct {
    claw_t *claw;
    uint32_t left; // of what was counted
    size_t held;
    claw_status_t status;
} upload_t;

static void upload_piece(void *context, const void *bytes, size_t size) {
    upload_t *upload = context;
    claw_t *claw = upload->claw;
    upload->status = upload->status == CLAW_OK && size > upload->left ? CLAW_BROKEN : upload->status;
    for (size_t done = 0; done < size && upload->status == CLAW_OK;) {
        size_t room = sizeof claw->chunk - upload->held;
        size_t step = size - done < room ? size - done : room;
        memcpy(claw->chunk + upload->held, (const char *)bytes + done, step);
        done += step;
        upload->held += step;
        upload->left -= (uint32_t)step;
        if (upload->held == sizeof claw->chunk || upload->left == 0) {
            upload->status = claw->port.http_write(claw->port.context, claw->chunk, upload->held);
            upload->held = 0;
        }
    }
}

static claw_status_t write_body(const claw_http_t *http, sink_t sink) {
    if (http->write_body != NULL) {
        return http->write_body(http->context, sink);
    }
    sink_put(sink, http->body);
    return CLAW_OK;
}

// A body that differs from its count is CLAW_BROKEN, like any other that did not arrive whole.
static claw_status_t send_body(claw_t *claw, const claw_http_t *http) {
    upload_t upload = {.claw = claw, .left = http->request.body_size};
    claw_status_t status = write_body(http, (sink_t){upload_piece, &upload});
    status = status == CLAW_OK ? upload.status : status;
    return status == CLAW_OK && upload.left > 0 ? CLAW_BROKEN : status;
}

// A server that never pauses never blocks the port, so cancelling is tested here as well.
static claw_status_t receive_body(claw_t *claw, const claw_http_t *http) {
    while (!http->request.cancel.test(claw)) {
        size_t size = sizeof claw->chunk;
        claw_status_t status = claw->port.http_read(claw->port.context, claw->chunk, &size);
        if (status != CLAW_OK || size == 0 || !http->take(http->context, (span_t){claw->chunk, size})) {
            return status;
        }
    }
    return CLAW_STOPPED;
}

claw_status_t claw_http(claw_t *claw, claw_http_t *http) {
    const claw_port_t *port = &claw->port;
    claw_request_t *request = &http->request;
    http->response = (claw_response_t){0};
    request->body_size = 0;
    claw_status_t status = write_body(http, (sink_t){count_body, &request->body_size});
    request->cancel = (claw_cancel_t){request->cancel.test != NULL ? request->cancel.test : claw_stopped, claw};
    if (status != CLAW_OK || request->cancel.test(claw)) {
        return status != CLAW_OK ? status : CLAW_STOPPED;
    }
    claw->in_exchange = true;
    status = port->http_open(port->context, request);
    status = status == CLAW_OK ? send_body(claw, http) : status;
    status = status == CLAW_OK ? port->http_respond(port->context, &http->response) : status;
    status = status == CLAW_OK ? receive_body(claw, http) : status;
    port->http_close(port->context);
    claw->in_exchange = false;
    return status;
}
