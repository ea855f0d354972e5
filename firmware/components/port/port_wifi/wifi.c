// The exchange on the dial task, and how other tasks reach it there.
#include <stdatomic.h>
#include <stdlib.h>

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
static app_t *dial_app;

static QueueHandle_t latest_status;
static wifi_status_t status;
static atomic_uint_least32_t posted_generation; // of the network that the station last reported on
static _Atomic(const job_t *) waiting_job;
static SemaphoreHandle_t job_done;

void wifi_post_status(const wifi_status_t *fresh) {
    posted_generation = fresh->generation;
    xQueueOverwrite(latest_status, fresh);
    host.wake_dial();
}

void wifi_on_dial(void (*run)(exchange_t *exchange, void *subject), void *subject) {
    const job_t job = {run, subject};
    waiting_job = &job;
    host.wake_dial();
    xSemaphoreTake(job_done, portMAX_DELAY);
}

void port_wifi_start(const app_port_t *port, port_wifi_host_t callbacks) {
    host = callbacks;
    latest_status = xQueueCreate(1, sizeof(wifi_status_t));
    job_done = xSemaphoreCreateBinary();
    configASSERT(latest_status != NULL && job_done != NULL);
    startup_init(port, host.wake_dial);
}

// The dial task passes a change of network on to the station.
bool port_wifi_join(const char *ssid, const char *pass) {
    bool saved = network_save(ssid, pass);
    if (saved && ssid[0] != '\0') {
        startup_begin(true);
    }
    host.wake_dial();
    return saved;
}

bool port_wifi_stay_away(bool away) {
    if (!network_is_stored()) {
        return false;
    }
    network_pause(away);
    host.wake_dial();
    return true;
}

bool port_wifi_scan(void (*found)(void *finder, const char *ssid, int rssi), void *finder) {
    startup_begin(false);
    return startup_wait() && station_scan(found, finder);
}

static bool join(void *context, const char *ssid, const char *pass) {
    (void)context;
    return port_wifi_join(ssid, pass);
}

// A sleeping radio hears the hub's next request only at a beacon, which is too late for a recording.
static uint8_t *lend(void *context, bool wanted) {
    (void)context;
    static uint8_t *sound;
    free(sound);
    sound = wanted ? malloc(EXCHANGE_SOUND_BYTES) : NULL;
    station_stay_awake(sound != NULL);
    return sound;
}

void port_wifi_attach(app_t *app) {
    dial_app = app;
    exchange_attach(&exchange, app, &(exchange_port_t){NULL, "", LIMIT_EXCHANGE_PORT, join, lend});
    if (network_is_stored()) {
        startup_begin(false);
    }
}

void port_wifi_report(void) {
    const char *fault = startup_fault();
    if (fault != NULL) {
        host.log("AD_WIFI failed: %s", fault);
    } else {
        host.log("AD_WIFI %s ip=%s reason=%d", exchange_network_name(status.network), status.ip, status.reason);
    }
}

// Until the station runs, this reports in its place.
static void report_without_station(void) {
    char pass[LIMIT_WIFI_PASS_BYTES + 1];
    network_load(status.ssid, pass);
    status.network = startup_fault() != NULL ? EXCHANGE_FAILED : EXCHANGE_JOINING;
    if (status.ssid[0] == '\0') {
        status.network = EXCHANGE_UNSET;
    }
    exchange_network(&exchange, status.network, status.ssid, "");
    port_wifi_report();
    if (status.network == EXCHANGE_FAILED) {
        app_toast(dial_app, "Wi-Fi did not start. USB still works");
    }
}

// Follows the radio's start and each change of the stored network. Returns whether there was either.
static bool follow_changes(startup_state_t state) {
    static startup_state_t last_state;
    static uint32_t last_generation;
    uint32_t generation = network_generation();
    if (state == last_state && generation == last_generation) {
        return false;
    }
    last_state = state;
    last_generation = generation;
    if (state != STARTUP_RUNNING) {
        report_without_station();
        return true;
    }
    exchange_identify(&exchange, startup_certificate());
    if (generation != posted_generation) {
        station_rejoin();
    }
    return true;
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
    startup_state_t state = startup_poll();
    bool changed = follow_changes(state);
    const job_t *job = atomic_exchange(&waiting_job, NULL);
    if (job != NULL) {
        job->run(&exchange, job->subject);
        xSemaphoreGive(job_done);
    }
    changed = (state == STARTUP_RUNNING && deliver_status()) || changed;
    return changed || job != NULL ? 0 : server_poll(&exchange);
}
