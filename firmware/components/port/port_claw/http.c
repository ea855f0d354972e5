// HTTP through esp_http_client, with one client and so one TLS connection.
//
// It drives each step itself. esp_http_client_perform would follow redirects, and would turn a 401 with no
// WWW-Authenticate into an error that hides the status.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "agent_port.h"
#include "esp_crt_bundle.h"
#include "esp_http_client.h"
#include "esp_log.h"
#include "freertos/FreeRTOS.h"
#include "freertos/task.h"
#include "mbedtls/ssl.h"

#define CONNECT_MS 10000 // for each step of connecting, which cannot be cancelled
#define CLOCK_MS 20000   // for SNTP, which asks again after 15 s
#define SLICE_MS 200     // between tests for cancelling
#define DRAIN_MS 50      // for the end of a body, after the last byte that was wanted
#define KEEP_MS 4000     // less than servers give an idle connection
#define WRITE_BYTES 1024 // one TLS record, so that a write is whole or not at all

static struct {
    esp_http_client_handle_t client;
    const claw_request_t *request; // NULL between exchanges
    claw_response_t response;
    char origin[96];   // that the client is connected to
    TickType_t active; // when bytes last moved
    bool broken;
} http;

static uint32_t quiet_ms(void) {
    return pdTICKS_TO_MS(xTaskGetTickCount() - http.active);
}

// Says whether to go on after a slice in which nothing moved.
static claw_status_t timeout(void) {
    if (http.request->cancel.test(http.request->cancel.claw)) {
        return CLAW_STOPPED;
    }
    return quiet_ms() < http.request->timeout_ms ? CLAW_OK : CLAW_TIMEOUT;
}

static void disconnect(void) {
    if (http.client != NULL) {
        (void)esp_http_client_cleanup(http.client);
        http.client = NULL;
    }
}

static esp_err_t on_event(esp_http_client_event_t *event) {
    if (event->event_id != HTTP_EVENT_ON_HEADER) {
        return ESP_OK;
    }
    const struct {
        const char *name;
        char *value;
        size_t capacity;
    } kept[] = {
        {"Content-Type", http.response.content_type, sizeof http.response.content_type},
        {"Retry-After", http.response.retry_after, sizeof http.response.retry_after},
        {"Retry-After-Ms", http.response.retry_after_ms, sizeof http.response.retry_after_ms},
        {"X-Should-Retry", http.response.should_retry, sizeof http.response.should_retry},
        {"Location", http.request->location, http.request->location == NULL ? 0 : http.request->location_bytes},
    };
    for (size_t i = 0; i < sizeof kept / sizeof *kept; i++) {
        if (strcasecmp(event->header_key, kept[i].name) == 0) {
            (void)snprintf(kept[i].value, kept[i].capacity, "%s", event->header_value);
        }
    }
    return ESP_OK;
}

static claw_status_t why_not_connected(void) {
    int code = 0, flags = 0;
    (void)esp_http_client_get_and_clear_last_tls_error(http.client, &code, &flags);
    // An error of mbedTLS is the sum of a high and a low part.
    int high = -(abs(code) & 0x7F80), low = -(abs(code) & 0x7F);
    if (high == MBEDTLS_ERR_SSL_ALLOC_FAILED || high == MBEDTLS_ERR_X509_ALLOC_FAILED ||
        low == MBEDTLS_ERR_MPI_ALLOC_FAILED) {
        return CLAW_FULL;
    }
    bool untrusted = high == MBEDTLS_ERR_X509_CERT_VERIFY_FAILED || high == MBEDTLS_ERR_X509_FATAL_ERROR;
    return untrusted ? CLAW_UNTRUSTED : CLAW_UNREACHABLE;
}

static claw_status_t send_head(const claw_request_t *request) {
    const esp_http_client_config_t config = {
        .url = request->url,
        .user_agent = "agent-dial",
        .crt_bundle_attach = esp_crt_bundle_attach,
        .event_handler = on_event,
        .buffer_size_tx = 1024, // the request line must fit
    };
    if (http.client == NULL) {
        http.client = esp_http_client_init(&config);
    }
    if (http.client == NULL || esp_http_client_set_url(http.client, request->url) != ESP_OK) {
        return CLAW_UNREACHABLE;
    }
    (void)esp_http_client_set_method(http.client,
                                     strcmp(request->method, "GET") == 0 ? HTTP_METHOD_GET : HTTP_METHOD_POST);
    (void)esp_http_client_set_timeout_ms(http.client, CONNECT_MS);
    for (size_t i = 0; i < request->header_count; i++) {
        if (esp_http_client_set_header(http.client, request->headers[i].name, request->headers[i].value) != ESP_OK) {
            return CLAW_FULL;
        }
    }
    esp_err_t opened = esp_http_client_open(http.client, (int)request->body_size);
    // The client outlives the request, and a key must not.
    for (size_t i = 0; i < request->header_count; i++) {
        (void)esp_http_client_delete_header(http.client, request->headers[i].name);
    }
    (void)esp_http_client_set_timeout_ms(http.client, SLICE_MS);
    if (opened == ESP_ERR_HTTP_CONNECT) {
        return why_not_connected();
    }
    return opened == ESP_OK ? CLAW_OK : CLAW_BROKEN;
}

// A certificate's dates are checked, so before the clock is set every server would seem untrusted.
static claw_status_t await_clock(const claw_request_t *request) {
    bool secure = strncasecmp(request->url, "https:", strlen("https:")) == 0;
    for (uint32_t waited_ms = 0; secure && !agent_platform_knows_time(); waited_ms += SLICE_MS) {
        if (request->cancel.test(request->cancel.claw)) {
            return CLAW_STOPPED;
        }
        if (waited_ms >= CLOCK_MS) {
            ESP_LOGW(AGENT_LOG, "HTTPS needs the time, and neither pool.ntp.org nor a hub has given it");
            return CLAW_UNREACHABLE;
        }
        vTaskDelay(pdMS_TO_TICKS(SLICE_MS));
    }
    return CLAW_OK;
}

static claw_status_t open_exchange(void *context, const claw_request_t *request) {
    const char *host = strstr(request->url, "//");
    size_t size = host == NULL ? 0 : (size_t)(host + 2 - request->url) + strcspn(host + 2, "/?");
    agent_files_drop_listings();
    agent_http_poll();
    if (size != strlen(http.origin) || strncmp(request->url, http.origin, size) != 0) {
        disconnect();
    }
    (void)snprintf(http.origin, sizeof http.origin, "%.*s", (int)size, request->url);
    http.request = request;
    http.response = (claw_response_t){0};
    http.broken = false;
    agent_platform_poll();
    claw_status_t status = agent_platform_online() ? await_clock(request) : CLAW_UNREACHABLE;
    if (status == CLAW_OK) {
        status = send_head(request);
    }
    http.active = xTaskGetTickCount();
    return status;
}

// A server may refuse a request and hang up before it has read it all. So a failed write is not reported here, where it
// would hide the server's reason.
static claw_status_t write_body(void *context, const void *bytes, size_t size) {
    claw_status_t status = CLAW_OK;
    for (size_t at = 0; at < size && !http.broken && status == CLAW_OK;) {
        size_t step = size - at < WRITE_BYTES ? size - at : WRITE_BYTES;
        int written = esp_http_client_write(http.client, (const char *)bytes + at, (int)step);
        http.broken = written < 0;
        if (written > 0) {
            at += (size_t)written;
            http.active = xTaskGetTickCount();
        }
        status = timeout();
    }
    return status;
}

static claw_status_t read_head(void *context, claw_response_t *response) {
    agent_files_drop_listings();
    for (claw_status_t status = CLAW_OK;; status = timeout()) {
        if (status != CLAW_OK) {
            return status;
        }
        int64_t result = esp_http_client_fetch_headers(http.client);
        if (result >= 0) {
            break;
        }
        if (result != -ESP_ERR_HTTP_EAGAIN) {
            return CLAW_BROKEN;
        }
    }
    http.active = xTaskGetTickCount();
    http.response.status = esp_http_client_get_status_code(http.client);
    *response = http.response;
    return CLAW_OK;
}

static int read_within(int ms, char *bytes, size_t size) {
    (void)esp_http_client_set_timeout_ms(http.client, ms);
    return esp_http_client_read(http.client, bytes, (int)size);
}

// The client waits to fill its buffer, which would hold back a streamed answer. So this waits for one byte, and then
// takes what else has come.
static claw_status_t read_body(void *context, void *bytes, size_t *size) {
    size_t capacity = *size;
    *size = 0;
    for (claw_status_t status = CLAW_OK;; status = timeout()) {
        if (status != CLAW_OK) {
            return status;
        }
        int first = read_within(SLICE_MS, bytes, 1);
        if (first > 0) {
            break;
        }
        if (first != -ESP_ERR_HTTP_EAGAIN) {
            return !http.broken && esp_http_client_is_complete_data_received(http.client) ? CLAW_OK : CLAW_BROKEN;
        }
    }
    int more = read_within(0, (char *)bytes + 1, capacity - 1);
    http.broken |= more == ESP_FAIL;
    *size = 1 + (more > 0 ? (size_t)more : 0);
    http.active = xTaskGetTickCount();
    return CLAW_OK;
}

// A handshake takes the chip about a second, so a connection whose response is over is kept for the next request.
static void close_exchange(void *context) {
    char rest[16];
    bool over = http.response.status != 0 && !http.broken &&
                read_within(DRAIN_MS, rest, sizeof rest) < (int)sizeof rest &&
                esp_http_client_is_complete_data_received(http.client);
    if (!over || !esp_http_client_is_persistent_connection(http.client)) {
        disconnect();
    }
    http.request = NULL;
    http.active = xTaskGetTickCount();
}

void agent_http_poll(void) {
    if (http.request == NULL && quiet_ms() >= KEEP_MS) {
        disconnect();
    }
}

void agent_http_fill(claw_port_t *port) {
    // It would log each empty slice, and a bad URL with any secret in it.
    esp_log_level_set("HTTP_CLIENT", ESP_LOG_NONE);
    port->http_open = open_exchange;
    port->http_write = write_body;
    port->http_respond = read_head;
    port->http_read = read_body;
    port->http_close = close_exchange;
}
