// Starts the radio, the server and mDNS, once, when something first needs them. That happens on a task of its own, so
// the dial and USB go on whatever the radio does.
#include <stdatomic.h>
#include <stdio.h>

#include "esp_event.h"
#include "esp_system.h"
#include "freertos/FreeRTOS.h"
#include "freertos/task.h"
#include "guard.h"
#include "internal.h"
#include "port_wifi.h"

// Making a key is the deepest thing that it does. The linux target counts this in words.
#define STACK_BYTES 8192
#define PRIORITY 3
#define POLL_MS 50
#define LONGEST_START_MS 10000

// The heap that the network may still ask for, by docs/contributing/firmware.md.
#define START_BYTES ((size_t)64 * 1024)
#define PEAK_BYTES ((size_t)96 * 1024 + EXCHANGE_SOUND_BYTES)
#define CONNECTION_BYTES ((size_t)8 * 1024) // of the peak, which an open connection already holds

static const app_port_t *port;
static void (*wake_dial)(void);
static _Atomic startup_state_t state;
static identity_t identity;
static esp_err_t error;

static esp_err_t start_services(void) {
    const char *mac = port->mac;
    char name[sizeof "agent-dial-eeff"];
    char host_name[sizeof name + sizeof ".local"];
    (void)snprintf(name, sizeof name, "agent-dial-%.2s%.2s", mac + sizeof "aa:bb:cc:dd", mac + sizeof "aa:bb:cc:dd:ee");
    (void)snprintf(host_name, sizeof host_name, "%s.local", name);

    esp_err_t result = esp_event_loop_create_default();
    if (result == ESP_OK || result == ESP_ERR_INVALID_STATE) { // The latter means that there is one.
        result = station_start(name);
    }
    if (result == ESP_OK) {
        result = identity_get(port, host_name, &identity);
    }
    if (result == ESP_OK) {
        result = server_start(&identity, LIMIT_EXCHANGE_PORT);
    }
    return result == ESP_OK ? station_advertise(name) : result;
}

static void finish(esp_err_t result) {
    error = result;
    state = result == ESP_OK ? STARTUP_RUNNING : STARTUP_FAILED;
    wake_dial();
}

static void run_startup(void *unused) {
    (void)unused;
    guard_count_start(port);
    finish(start_services());
    vTaskDelete(NULL);
}

static guard_boot_t classify_boot(void) {
    switch (esp_reset_reason()) {
    case ESP_RST_POWERON:
        return GUARD_BOOT_POWER;
    case ESP_RST_USB:
    case ESP_RST_SW:
        return GUARD_BOOT_WANTED;
    default:
        return GUARD_BOOT_CRASH;
    }
}

void startup_init(const app_port_t *app_port, void (*wake)(void)) {
    port = app_port;
    wake_dial = wake;
    state = guard_allows_radio(port, classify_boot()) ? STARTUP_IDLE : STARTUP_CRASHED;
}

void startup_begin(bool after_crashes) {
    if (after_crashes && atomic_compare_exchange_strong(&state, &(startup_state_t){STARTUP_CRASHED}, STARTUP_IDLE)) {
        guard_clear(port);
    }
    if (atomic_compare_exchange_strong(&state, &(startup_state_t){STARTUP_IDLE}, STARTUP_STARTING) &&
        xTaskCreate(run_startup, "radio", STACK_BYTES, NULL, PRIORITY, NULL) != pdPASS) {
        finish(ESP_ERR_NO_MEM);
    }
}

bool startup_wait(void) {
    for (int waited_ms = 0; state == STARTUP_STARTING && waited_ms < LONGEST_START_MS; waited_ms += POLL_MS) {
        vTaskDelay(pdMS_TO_TICKS(POLL_MS));
    }
    return state == STARTUP_RUNNING;
}

startup_state_t startup_poll(void) {
    static TickType_t starting_at;
    static bool settled;
    startup_state_t now = state;
    if (now != STARTUP_RUNNING && now != STARTUP_FAILED) {
        starting_at = xTaskGetTickCount();
    } else if (!settled && xTaskGetTickCount() - starting_at >= pdMS_TO_TICKS(GUARD_SETTLE_MS)) {
        settled = true;
        guard_clear(port);
    }
    return now;
}

const char *startup_certificate(void) {
    return identity.certificate;
}

const char *startup_fault(void) {
    startup_state_t now = state;
    if (now == STARTUP_CRASHED) {
        return "the board restarted twice while the radio was starting";
    }
    return now == STARTUP_FAILED ? esp_err_to_name(error) : NULL;
}

size_t port_wifi_reserve(void) {
    return state == STARTUP_RUNNING ? PEAK_BYTES - server_connections() * CONNECTION_BYTES : START_BYTES + PEAK_BYTES;
}
