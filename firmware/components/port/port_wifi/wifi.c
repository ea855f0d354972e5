// The exchange on the dial task, and how other tasks reach it there.
#include <stdatomic.h>
#include <stdio.h>

#include "esp_event.h"
#include "freertos/FreeRTOS.h"
#include "freertos/queue.h"
#include "freertos/semphr.h"
#include "internal.h"
#include "port_wifi.h"

typedef struct {
    void (*run)(exchange_t *exchange, void *subject);
    void *subject;
} job_t;

static exchange_t exchange;
static port_wifi_host_t host;
static identity_t identity;
static esp_err_t fault;

static QueueHandle_t latest_status;
static wifi_status_t status;
static _Atomic(const job_t *) waiting_job;
static SemaphoreHandle_t job_done;

void wifi_post_status(const wifi_status_t *fresh) {
    xQueueOverwrite(latest_status, fresh);
    host.wake_dial();
}

void wifi_on_dial(void (*run)(exchange_t *exchange, void *subject), void *subject) {
    const job_t job = {run, subject};
    waiting_job = &job;
    host.wake_dial();
    xSemaphoreTake(job_done, portMAX_DELAY);
}

static esp_err_t start_parts(const app_port_t *port) {
    const char *mac = port->mac;
    char name[sizeof "agent-dial-eeff"];
    char host_name[sizeof name + sizeof ".local"];
    (void)snprintf(name, sizeof name, "agent-dial-%.2s%.2s", mac + sizeof "aa:bb:cc:dd", mac + sizeof "aa:bb:cc:dd:ee");
    (void)snprintf(host_name, sizeof host_name, "%s.local", name);

    esp_err_t error = esp_event_loop_create_default();
    if (error == ESP_OK || error == ESP_ERR_INVALID_STATE) { // The latter means that there is one.
        error = station_start(name);
    }
    if (error == ESP_OK) {
        error = identity_get(port, host_name, &identity);
    }
    if (error == ESP_OK) {
        error = server_start(&identity, LIMIT_EXCHANGE_PORT);
    }
    return error == ESP_OK ? station_advertise(name) : error;
}

void port_wifi_start(const app_port_t *port, port_wifi_host_t callbacks) {
    host = callbacks;
    latest_status = xQueueCreate(1, sizeof(wifi_status_t));
    job_done = xSemaphoreCreateBinary();
    configASSERT(latest_status != NULL && job_done != NULL);
    fault = start_parts(port);
}

bool port_wifi_join(const char *ssid, const char *pass) {
    bool saved = network_save(ssid, pass);
    if (saved) {
        station_rejoin();
    }
    return saved;
}

bool port_wifi_stay_away(bool away) {
    char ssid[LIMIT_SSID_BYTES + 1];
    char pass[LIMIT_WIFI_PASS_BYTES + 1];
    network_load(ssid, pass);
    if (ssid[0] == '\0') {
        return false;
    }
    network_pause(away);
    station_rejoin();
    return true;
}

static bool join(void *context, const char *ssid, const char *pass) {
    (void)context;
    return port_wifi_join(ssid, pass);
}

void port_wifi_attach(app_t *app) {
    if (identity.certificate != NULL) {
        exchange_attach(&exchange, app, &(exchange_port_t){NULL, identity.certificate, LIMIT_EXCHANGE_PORT, join});
    }
}

void port_wifi_report(void) {
    if (fault != ESP_OK) {
        host.log("AD_WIFI failed: %s", esp_err_to_name(fault));
    } else {
        host.log("AD_WIFI %s ip=%s reason=%d", exchange_network_name(status.network), status.ip, status.reason);
    }
}

// A status of a network that has since been replaced is dropped.
static bool deliver_status(void) {
    wifi_status_t fresh;
    if (xQueueReceive(latest_status, &fresh, 0) != pdTRUE || fresh.generation != network_generation()) {
        return false;
    }
    bool differs =
        fresh.network != status.network || fresh.reason != status.reason || fresh.generation != status.generation;
    status = fresh;
    exchange_network(&exchange, status.network, status.ssid, status.ip);
    if (differs) {
        port_wifi_report();
    }
    return true;
}

uint32_t port_wifi_deliver(void) {
    if (identity.certificate == NULL) {
        return UINT32_MAX;
    }
    const job_t *job = atomic_exchange(&waiting_job, NULL);
    if (job != NULL) {
        job->run(&exchange, job->subject);
        xSemaphoreGive(job_done);
    }
    return deliver_status() || job != NULL ? 0 : server_poll(&exchange);
}
