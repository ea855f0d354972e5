// The station: it joins the stored network and comes back to it. Its state is the event task's alone.
#include <string.h>

#include "esp_check.h"
#include "esp_event.h"
#include "esp_netif.h"
#include "esp_timer.h"
#include "esp_wifi.h"
#include "internal.h"
#include "mdns.h"

#define TAG "wifi"
#define FIRST_RETRY_MS 500
#define LAST_RETRY_MS 16000
#define POST_WAIT_MS 100

static ESP_EVENT_DEFINE_BASE(STATION_EVENT);
enum { STATION_REJOIN };

static wifi_status_t status;
static esp_timer_handle_t retry_timer;
static uint32_t retry_ms;

static void post_status(exchange_network_t network) {
    status.network = network;
    if (network != EXCHANGE_JOINED) {
        status.ip[0] = '\0';
    }
    wifi_post_status(&status);
}

// If the driver will not try now, no event follows, so the timer has to.
static void try_joining(void *unused) {
    (void)unused;
    if (esp_wifi_connect() != ESP_OK) {
        (void)esp_timer_start_once(retry_timer, (uint64_t)LAST_RETRY_MS * 1000);
    }
}

static void on_start(void) {
    char pass[LIMIT_WIFI_PASS_BYTES + 1];
    status = (wifi_status_t){0};
    status.generation = network_load(status.ssid, pass);
    (void)esp_timer_stop(retry_timer); // It may not be running.
    retry_ms = FIRST_RETRY_MS;
    if (status.ssid[0] == '\0') {
        post_status(EXCHANGE_UNSET);
        return;
    }
    if (network_is_paused()) {
        post_status(EXCHANGE_LEFT);
        return;
    }
    // With a password, an open or WEP network of the same name is not it.
    wifi_config_t config = {.sta = {.scan_method = WIFI_ALL_CHANNEL_SCAN,
                                    .threshold.authmode = pass[0] != '\0' ? WIFI_AUTH_WPA_PSK : WIFI_AUTH_OPEN,
                                    .sae_pwe_h2e = WPA3_SAE_PWE_BOTH}};
    memcpy(config.sta.ssid, status.ssid, strlen(status.ssid));
    memcpy(config.sta.password, pass, strlen(pass));
    if (esp_wifi_set_config(WIFI_IF_STA, &config) != ESP_OK) {
        post_status(EXCHANGE_REFUSED);
        return;
    }
    post_status(EXCHANGE_JOINING);
    try_joining(NULL);
}

static exchange_network_t network_after(int reason) {
    switch (reason) {
    case WIFI_REASON_NO_AP_FOUND:
    case WIFI_REASON_NO_AP_FOUND_IN_RSSI_THRESHOLD:
        return EXCHANGE_ABSENT;
    case WIFI_REASON_AUTH_FAIL:
    case WIFI_REASON_4WAY_HANDSHAKE_TIMEOUT:
    case WIFI_REASON_HANDSHAKE_TIMEOUT:
    case WIFI_REASON_NO_AP_FOUND_W_COMPATIBLE_SECURITY:
    case WIFI_REASON_NO_AP_FOUND_IN_AUTHMODE_THRESHOLD:
        return EXCHANGE_REFUSED;
    default:
        return EXCHANGE_JOINING;
    }
}

static void on_disconnection(const wifi_event_sta_disconnected_t *event) {
    status.reason = event->reason;
    post_status(network_after(event->reason));
    (void)esp_timer_start_once(retry_timer, (uint64_t)retry_ms * 1000); // If it runs already, that will do.
    retry_ms = retry_ms < LAST_RETRY_MS / 2 ? 2 * retry_ms : LAST_RETRY_MS;
}

static void on_event(void *context, esp_event_base_t base, int32_t id, void *data) {
    (void)context;
    if (base == STATION_EVENT) {
        // What the old network still has to say is queued before the start's event.
        ESP_ERROR_CHECK_WITHOUT_ABORT(esp_wifi_stop());
        ESP_ERROR_CHECK_WITHOUT_ABORT(esp_wifi_start());
    } else if (base == WIFI_EVENT && id == WIFI_EVENT_STA_START) {
        on_start();
    } else if (base == WIFI_EVENT && id == WIFI_EVENT_STA_DISCONNECTED) {
        on_disconnection(data);
    } else if (base == IP_EVENT && id == IP_EVENT_STA_GOT_IP) {
        esp_ip4addr_ntoa(&((const ip_event_got_ip_t *)data)->ip_info.ip, status.ip, sizeof status.ip);
        retry_ms = FIRST_RETRY_MS;
        post_status(EXCHANGE_JOINED);
    }
}

void station_rejoin(void) {
    ESP_ERROR_CHECK_WITHOUT_ABORT(esp_event_post(STATION_EVENT, STATION_REJOIN, NULL, 0, pdMS_TO_TICKS(POST_WAIT_MS)));
}

bool station_scan(void (*found)(void *finder, const char *ssid, int rssi), void *finder) {
    if (esp_wifi_scan_start(NULL, true) != ESP_OK) {
        return false;
    }
    // Reading a record frees it.
    for (wifi_ap_record_t record; esp_wifi_scan_get_ap_record(&record) == ESP_OK;) {
        found(finder, (const char *)record.ssid, record.rssi);
    }
    return true;
}

esp_err_t station_start(const char *name) {
    const esp_timer_create_args_t timer = {.callback = try_joining, .name = TAG};
    const wifi_init_config_t driver = WIFI_INIT_CONFIG_DEFAULT();
    ESP_RETURN_ON_ERROR(esp_netif_init(), TAG, "netif");
    ESP_RETURN_ON_ERROR(esp_netif_set_hostname(esp_netif_create_default_wifi_sta(), name), TAG, "host name");
    ESP_RETURN_ON_ERROR(esp_timer_create(&timer, &retry_timer), TAG, "timer");
    ESP_RETURN_ON_ERROR(esp_event_handler_register(WIFI_EVENT, ESP_EVENT_ANY_ID, on_event, NULL), TAG, "events");
    ESP_RETURN_ON_ERROR(esp_event_handler_register(IP_EVENT, IP_EVENT_STA_GOT_IP, on_event, NULL), TAG, "events");
    ESP_RETURN_ON_ERROR(esp_event_handler_register(STATION_EVENT, STATION_REJOIN, on_event, NULL), TAG, "events");
    ESP_RETURN_ON_ERROR(esp_wifi_init(&driver), TAG, "driver");
    // The driver would otherwise keep a second copy of the password, which forgetting the network would miss.
    ESP_RETURN_ON_ERROR(esp_wifi_set_storage(WIFI_STORAGE_RAM), TAG, "storage");
    ESP_RETURN_ON_ERROR(esp_wifi_set_mode(WIFI_MODE_STA), TAG, "mode");
    // The chip's random numbers draw on the radio's noise, so it must not sleep while a key is made.
    ESP_RETURN_ON_ERROR(esp_wifi_set_ps(WIFI_PS_NONE), TAG, "power");
    return esp_wifi_start();
}

esp_err_t station_advertise(const char *name) {
    // Some browsers list a service only once it has a TXT record.
    mdns_txt_item_t text[] = {{"proto", "1"}};
    ESP_RETURN_ON_ERROR(esp_wifi_set_ps(WIFI_PS_MIN_MODEM), TAG, "power");
    ESP_RETURN_ON_ERROR(mdns_init(), TAG, "mDNS");
    ESP_RETURN_ON_ERROR(mdns_hostname_set(name), TAG, "mDNS name");
    return mdns_service_add(name, "_agent-dial", "_tcp", LIMIT_EXCHANGE_PORT, text, 1);
}

void station_stay_awake(bool awake) {
    ESP_ERROR_CHECK_WITHOUT_ABORT(esp_wifi_set_ps(awake ? WIFI_PS_NONE : WIFI_PS_MIN_MODEM));
}
