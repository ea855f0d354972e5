// Stored values, as NVS blobs. NVS replaces a blob whole or not at all, even across a power cut.
#include <string.h>

#include "esp_log.h"
#include "internal.h"
#include "nvs_flash.h"

typedef struct {
    const char *space, *key;
} place_t;

static esp_err_t started;

// What other firmware for these boards also reads stays where that firmware looks for it.
static place_t place_of(const char *key) {
    if (strcmp(key, "touch") == 0) {
        return (place_t){"espt-touch", "record"};
    }
    return (place_t){"agent-dial", key};
}

// The usual cure for a failure is to erase NVS, but it may hold what the user wants. The dial runs without it.
void store_start(void) {
    platform_flash_start();
    started = nvs_flash_init();
}

const char *store_fault(void) {
    return started == ESP_OK ? NULL : esp_err_to_name(started);
}

size_t store_load(void *context, const char *key, void *value, size_t capacity) {
    (void)context;
    place_t place = place_of(key);
    nvs_handle_t handle;
    if (nvs_open(place.space, NVS_READONLY, &handle) != ESP_OK) {
        return 0;
    }
    size_t size = capacity;
    esp_err_t error = nvs_get_blob(handle, place.key, value, &size);
    nvs_close(handle);
    return error == ESP_OK ? size : 0;
}

static esp_err_t write_blob(place_t place, const void *value, size_t size) {
    nvs_handle_t handle;
    esp_err_t error = nvs_open(place.space, NVS_READWRITE, &handle);
    if (error != ESP_OK) {
        return error;
    }
    error = nvs_set_blob(handle, place.key, value, size);
    if (error == ESP_OK) {
        error = nvs_commit(handle);
    }
    nvs_close(handle);
    return error;
}

bool store_save(void *context, const char *key, const void *value, size_t size) {
    (void)context;
    esp_err_t error = write_blob(place_of(key), value, size);
    if (error != ESP_OK) {
        ESP_LOGE("store", "cannot save %s: %s", key, esp_err_to_name(error));
    }
    return error == ESP_OK;
}
