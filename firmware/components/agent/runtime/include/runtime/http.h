// A whole HTTP exchange in one call. Only the agent's task makes them, so there is one connection at a time.
#pragma once

#include "runtime/port.h"
#include "sink.h"
#include "utf8.h"

typedef struct {
    claw_request_t request; // claw_http sets body_size; with no cancel.test, it uses claw_stopped
    span_t body;
    // Takes the place of body, for one of any size. It runs twice, to count and then to send, and must write the same.
    claw_status_t (*write_body)(void *context, sink_t sink);
    claw_response_t response; // filled in before the first take; status stays 0 if none arrived

    // Takes the response's body in pieces that may end anywhere. Returning false ends the exchange with CLAW_OK.
    bool (*take)(void *context, span_t bytes);
    void *context;
} claw_http_t;

// Any HTTP status is CLAW_OK.
claw_status_t claw_http(claw_t *claw, claw_http_t *http);
