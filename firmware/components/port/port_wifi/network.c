// The stored network. It lies where other firmware for these boards keeps it, beside keys that are not ours.
#include <stdatomic.h>

#include "internal.h"
#include "nvs.h"

#define NAMESPACE "day22"

static atomic_uint_least32_t generation;
static atomic_bool paused;

static void read_text(nvs_handle_t handle, const char *key, char *text, size_t capacity) {
    if (nvs_get_str(handle, key, text, &capacity) != ESP_OK) {
        text[0] = '\0';
    }
}

uint32_t network_load(char ssid[LIMIT_SSID_BYTES + 1], char pass[LIMIT_WIFI_PASS_BYTES + 1]) {
    uint32_t loaded = generation;
    nvs_handle_t handle;
    ssid[0] = pass[0] = '\0';
    if (nvs_open(NAMESPACE, NVS_READONLY, &handle) == ESP_OK) {
        read_text(handle, "ssid", ssid, LIMIT_SSID_BYTES + 1);
        read_text(handle, "pass", pass, LIMIT_WIFI_PASS_BYTES + 1);
        nvs_close(handle);
    }
    return loaded;
}

bool network_is_stored(void) {
    char ssid[LIMIT_SSID_BYTES + 1];
    char pass[LIMIT_WIFI_PASS_BYTES + 1];
    network_load(ssid, pass);
    return ssid[0] != '\0';
}

static bool erase(nvs_handle_t handle, const char *key) {
    esp_err_t error = nvs_erase_key(handle, key);
    return error == ESP_OK || error == ESP_ERR_NVS_NOT_FOUND;
}

// The name goes first and comes back last, so that a power cut cannot leave one network with another's password.
bool network_save(const char *ssid, const char *pass) {
    nvs_handle_t handle;
    if (nvs_open(NAMESPACE, NVS_READWRITE, &handle) != ESP_OK) {
        return false;
    }
    bool saved = erase(handle, "ssid") && erase(handle, "pass");
    if (ssid[0] != '\0') {
        saved = saved && nvs_set_str(handle, "pass", pass) == ESP_OK && nvs_set_str(handle, "ssid", ssid) == ESP_OK;
    }
    saved = saved && nvs_commit(handle) == ESP_OK;
    nvs_close(handle);
    if (saved) {
        network_pause(false);
    }
    return saved;
}

uint32_t network_generation(void) {
    return generation;
}

void network_pause(bool pause) {
    paused = pause;
    generation++;
}

bool network_is_paused(void) {
    return paused;
}
