// The linux target has no radio: it counts as having joined whatever network is stored, and sends no mDNS.
#include <signal.h>
#include <string.h>

#include "internal.h"

void station_rejoin(void) {
    char pass[LIMIT_WIFI_PASS_BYTES + 1];
    wifi_status_t status = {0};
    status.generation = network_load(status.ssid, pass);
    if (network_is_paused()) {
        status.network = EXCHANGE_LEFT;
    } else if (status.ssid[0] != '\0') {
        status.network = EXCHANGE_JOINED;
        strcpy(status.ip, "127.0.0.1");
    }
    wifi_post_status(&status);
}

bool station_scan(void (*found)(void *finder, const char *ssid, int rssi), void *finder) {
    char ssid[LIMIT_SSID_BYTES + 1];
    char pass[LIMIT_WIFI_PASS_BYTES + 1];
    network_load(ssid, pass);
    if (ssid[0] != '\0') {
        found(finder, ssid, 0);
    }
    return true;
}

esp_err_t station_start(const char *name) {
    (void)name;
    (void)signal(SIGPIPE, SIG_IGN);
    station_rejoin();
    return ESP_OK;
}

esp_err_t station_advertise(const char *name) {
    (void)name;
    return ESP_OK;
}

void station_stay_awake(bool awake) {
    (void)awake;
}
