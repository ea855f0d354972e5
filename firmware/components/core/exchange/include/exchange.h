// The dial's side of POST /v1/exchange, as docs/wifi.md defines it. The port supplies TLS and HTTP.
// Call it on the app's thread, after an app_tick so that the dial's clock is right, and tick again afterwards.
#pragma once

#include "exchange_state.h"

#define EXCHANGE_PATH "/v1/exchange"
#define EXCHANGE_OK 200

// Starts afresh and joins the app, until its next app_init. It keeps a copy of the port.
void exchange_attach(exchange_t *exchange, app_t *app, const exchange_port_t *port);

// Takes the state of the radio. The address is an empty text unless it has joined.
void exchange_network(exchange_t *exchange, exchange_network_t network, const char *ssid, const char *ip);

// Takes the certificate of a port that makes one only when its radio starts. It must stay in place.
void exchange_identify(exchange_t *exchange, const char *certificate);

// Returns the state as wifi.state spells it.
const char *exchange_network_name(exchange_network_t network);

// A request that waits for its reply. The port may drop one whose connection has closed.
typedef struct {
    int status; // HTTP's
    const char *error;
    uint32_t lease; // of its client
    uint32_t seq;
    bool numbered; // by its client
    uint32_t began, wait_ms;
} exchange_call_t;

// Judges a request by its Authorization header and its size. Unless the status is EXCHANGE_OK, reply without reading
// the body, and close the connection.
exchange_call_t exchange_authorize(const exchange_t *exchange, span_t authorization, size_t size);

// Acts on a request. It overwrites the body, and has no more need of it when it returns.
exchange_call_t exchange_begin(exchange_t *exchange, span_t authorization, char *body, size_t size);

// Returns how many more milliseconds a reply may wait, which is zero once it is due. Ask after every app_tick.
uint32_t exchange_timeout(const exchange_t *exchange, const exchange_call_t *call);

// Writes the reply's body and returns its size, and sets the call's final status. It may be called early. A second
// call at once writes the same, so the first may measure with no sink.
size_t exchange_reply(exchange_t *exchange, exchange_call_t *call, sink_t sink);

// Takes the news that a connection was reset after this call's reply, as happens when a client hangs up without
// reading it. A client with no seq cannot ask for that reply again, so its next one carries the same commands.
void exchange_unread(exchange_t *exchange, const exchange_call_t *call);
