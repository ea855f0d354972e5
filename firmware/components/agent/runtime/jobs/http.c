#include "runtime/http.h"

#include "runtime/state.h"

static claw_status_t send_file(claw_t *claw, const char *path, uint32_t total) {
    claw_file_t file;
    claw_status_t status = claw_open(claw, &file, path);
    if (status != CLAW_OK) {
        return status;
    }
    size_t size = 0;
    for (uint32_t offset = 0; offset < total && status == CLAW_OK; offset += (uint32_t)size) {
        size = sizeof claw->chunk;
        bool read = claw_read(file, offset, claw->chunk, &size) == CLAW_OK && size > 0;
        status = read ? claw->port.http_write(claw->port.context, claw->chunk, size) : CLAW_FAILED;
    }
    claw_close(file);
    return status;
}

static claw_status_t send_body(claw_t *claw, const claw_http_t *http) {
    if (http->body_path != NULL) {
        return send_file(claw, http->body_path, http->request.body_size);
    }
    return http->body.size > 0 ? claw->port.http_write(claw->port.context, http->body.bytes, http->body.size) : CLAW_OK;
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
    claw_entry_t body = {.size = (uint32_t)http->body.size};
    http->response = (claw_response_t){0};
    claw_status_t status = http->body_path != NULL ? claw_stat(claw, http->body_path, &body) : CLAW_OK;
    request->body_size = body.size;
    request->cancel = (claw_cancel_t){request->cancel.test != NULL ? request->cancel.test : claw_stopped, claw};
    if (status != CLAW_OK || request->cancel.test(claw)) {
        return status != CLAW_OK ? status : CLAW_STOPPED;
    }
    status = port->http_open(port->context, request);
    status = status == CLAW_OK ? send_body(claw, http) : status;
    status = status == CLAW_OK ? port->http_respond(port->context, &http->response) : status;
    status = status == CLAW_OK ? receive_body(claw, http) : status;
    port->http_close(port->context);
    return status;
}
