// HTTPS for the exchange. The server has one task, so a handler never waits for a command: it parks its call and
// returns, and the reply is written to the socket when it is due or when that socket's next request comes.
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "esp_https_server.h"
#include "internal.h"

#define SOCKETS LIMIT_EXCHANGE_CLIENTS
#define STACK_BYTES 7168
#define HEAD_BYTES 96
#define ANY_SOCKET (-1)

// Closing on an unread body could reset the refusal away, so the server reads past one that is no larger than this.
#define SKIPPED_BYTES (4 * LIMIT_EXCHANGE_BODY_BYTES)

static httpd_handle_t server;
static atomic_bool flush_queued;

// Only the dial task touches these, by way of the jobs below.
typedef struct {
    bool used;
    bool replied; // It stays until its socket closes or has another request, in case that reply is lost.
    int socket;
    exchange_call_t call;
} parked_t;

static parked_t parked[SOCKETS];

typedef struct {
    int socket;
    char authorization[sizeof "Bearer " + LIMIT_TOKEN_BYTES + 1]; // so that one that was cut is still too long
    char *body;                                                   // NULL until it has been screened
    size_t size;
    bool admitted;
} request_t;

typedef struct {
    int socket; // the one to reply on now, or ANY_SOCKET for the first that is due
    bool found;
    char *text; // on the heap; NULL if there was no room
    size_t size;
} reply_t;

typedef struct {
    int socket;
    bool reset;
} ending_t;

static void end_call(exchange_t *exchange, void *subject) {
    const ending_t *ending = subject;
    for (parked_t *place = parked; place < parked + SOCKETS; place++) {
        if (place->used && place->socket == ending->socket) {
            place->used = false;
            if (place->replied && ending->reset) {
                exchange_unread(exchange, &place->call);
            }
        }
    }
}

static void take_request(exchange_t *exchange, void *subject) {
    request_t *request = subject;
    end_call(exchange, &(ending_t){.socket = request->socket});
    span_t authorization = span_of(request->authorization);
    exchange_call_t call = request->body == NULL
                               ? exchange_authorize(exchange, authorization, request->size)
                               : exchange_begin(exchange, authorization, request->body, request->size);
    request->admitted = call.status == EXCHANGE_OK;
    if (request->body == NULL && request->admitted) {
        return;
    }
    // A socket has one call at most, so there is a place.
    for (parked_t *place = parked; place < parked + SOCKETS; place++) {
        if (!place->used) {
            *place = (parked_t){.used = true, .socket = request->socket, .call = call};
            return;
        }
    }
}

static void append(void *context, const void *bytes, size_t size) {
    reply_t *reply = context;
    memcpy(reply->text + reply->size, bytes, size);
    reply->size += size;
}

static void compose_reply(exchange_t *exchange, exchange_call_t *call, reply_t *reply) {
    size_t size = exchange_reply(exchange, call, (sink_t){0});
    reply->text = malloc(HEAD_BYTES + size);
    if (reply->text != NULL) {
        reply->size = (size_t)snprintf(reply->text, HEAD_BYTES,
                                       "HTTP/1.1 %d \r\nContent-Type: application/json\r\nContent-Length: %u\r\n\r\n",
                                       call->status, (unsigned)size);
        exchange_reply(exchange, call, (sink_t){append, reply});
    }
}

static bool waits(const parked_t *place) {
    return place->used && !place->replied;
}

static void take_reply(exchange_t *exchange, void *subject) {
    reply_t *reply = subject;
    for (parked_t *place = parked; place < parked + SOCKETS && !reply->found; place++) {
        reply->found = waits(place) && (reply->socket == ANY_SOCKET ? exchange_timeout(exchange, &place->call) == 0
                                                                    : reply->socket == place->socket);
        if (reply->found) {
            place->replied = true;
            reply->socket = place->socket;
            compose_reply(exchange, &place->call, reply);
        }
    }
}

// Returns false if there was no such reply.
static bool send_reply(int socket) {
    reply_t reply = {.socket = socket};
    wifi_on_dial(take_reply, &reply);
    int count = reply.text != NULL;
    for (size_t sent = 0; sent < reply.size && count > 0; sent += (size_t)count) {
        count = httpd_socket_send(server, reply.socket, reply.text + sent, reply.size - sent, 0);
    }
    if (reply.found && count <= 0) {
        wifi_on_dial(end_call, &(ending_t){.socket = reply.socket, .reset = true});
        (void)shutdown(reply.socket, SHUT_RDWR); // The server then closes it, and the client asks again.
    }
    free(reply.text);
    return reply.found;
}

static void flush(void *unused) {
    (void)unused;
    flush_queued = false;
    while (send_reply(ANY_SOCKET)) {
    }
}

uint32_t server_poll(const exchange_t *exchange) {
    uint32_t next = UINT32_MAX;
    for (const parked_t *place = parked; place < parked + SOCKETS; place++) {
        uint32_t wait_ms = waits(place) ? exchange_timeout(exchange, &place->call) : UINT32_MAX;
        if (wait_ms > 0) {
            next = wait_ms < next ? wait_ms : next;
        } else if (!atomic_exchange(&flush_queued, true) && httpd_queue_work(server, flush, NULL) != ESP_OK) {
            flush_queued = false;
        }
    }
    return next;
}

static bool read_body(httpd_req_t *http, request_t *request) {
    int count = request->body != NULL;
    for (size_t read = 0; read < request->size && count > 0; read += (size_t)count) {
        count = httpd_req_recv(http, request->body + read, request->size - read);
    }
    return count > 0;
}

static esp_err_t on_request(httpd_req_t *http) {
    request_t request = {.socket = httpd_req_to_sockfd(http), .size = http->content_len};
    (void)httpd_req_get_hdr_value_str(http, "Authorization", request.authorization, sizeof request.authorization);
    send_reply(request.socket);
    wifi_on_dial(take_request, &request);
    if (!request.admitted) {
        send_reply(request.socket);
        return request.size <= SKIPPED_BYTES ? ESP_OK : ESP_FAIL;
    }
    request.body = malloc(request.size + 1);
    bool whole = read_body(http, &request);
    if (whole) {
        wifi_on_dial(take_request, &request);
    }
    free(request.body);
    return whole ? ESP_OK : ESP_FAIL;
}

static esp_err_t on_open(httpd_handle_t handle, int socket) {
    (void)handle;
    return setsockopt(socket, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int)) == 0 ? ESP_OK : ESP_FAIL;
}

// A client that has gone must take no command, and the next to get this socket must not get its reply.
static void on_close(httpd_handle_t handle, int socket) {
    (void)handle;
    // A connection that was reset has no peer any more, unlike one that its peer has closed in good order.
    struct sockaddr_storage peer;
    bool reset = getpeername(socket, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}) != 0;
    wifi_on_dial(end_call, &(ending_t){.socket = socket, .reset = reset});
    (void)close(socket);
}

size_t server_connections(void) {
    int sockets[SOCKETS];
    size_t count = SOCKETS;
    return httpd_get_client_list(server, &count, sockets) == ESP_OK ? count : 0;
}

esp_err_t server_start(const identity_t *identity, uint16_t port) {
    httpd_ssl_config_t config = HTTPD_SSL_CONFIG_DEFAULT();
    config.port_secure = port;
    config.servercert = (const uint8_t *)identity->certificate;
    config.servercert_len = strlen(identity->certificate) + 1;
    config.prvtkey_pem = (const uint8_t *)identity->key;
    config.prvtkey_len = strlen(identity->key) + 1;
    // Whoever connects and says nothing holds up every client for this long.
    config.tls_handshake_timeout_ms = 3000;
    config.httpd.recv_wait_timeout = 2;
    config.httpd.send_wait_timeout = 2;
    config.httpd.task_priority = 3; // A handshake must not hold up the panel.
    config.httpd.stack_size = STACK_BYTES;
    config.httpd.max_open_sockets = SOCKETS;
    config.httpd.max_uri_handlers = 1;
    config.httpd.open_fn = on_open;
    config.httpd.close_fn = on_close;
    esp_err_t error = httpd_ssl_start(&server, &config);
    const httpd_uri_t route = {.uri = EXCHANGE_PATH, .method = HTTP_POST, .handler = on_request};
    return error == ESP_OK ? httpd_register_uri_handler(server, &route) : error;
}
