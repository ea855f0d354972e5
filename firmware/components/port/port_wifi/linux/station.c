// The linux target has no radio: it counts as having joined whatever network is stored, and sends no mDNS.
#include <signal.h>
#include <string.h>

#include "port_wifi.h"
#include "wifi_parts.h"

void station_rejoin(void) {
    char pass[LIMIT_WIFI_PASS_BYTES + 1];
    wifi_news_t news = {0};
    news.choice = slot_load(news.ssid, pass);
    if (slot_is_aside()) {
        news.network = EXCHANGE_LEFT;
    } else if (news.ssid[0] != '\0') {
        news.network = EXCHANGE_JOINED;
        strcpy(news.ip, "127.0.0.1");
    }
    wifi_tell(&news);
}

bool port_wifi_scan(void (*found)(void *finder, const char *ssid, int rssi), void *finder) {
    char ssid[LIMIT_SSID_BYTES + 1];
    char pass[LIMIT_WIFI_PASS_BYTES + 1];
    slot_load(ssid, pass);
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
