// Storage, the network's state and health on the chip.
#include <dirent.h>
#include <stdio.h>
#include <string.h>

#include "board.h"
#include "chip.h"
#include "esp_heap_caps.h"
#include "esp_littlefs.h"
#include "esp_log.h"
#include "esp_netif.h"
#include "esp_partition.h"
#include "esp_system.h"
#include "esp_timer.h"
#include "runtime/guard.h"

#if CONFIG_AGENT_DIAL_RADIO && CONFIG_ESP_WIFI_ENABLED
#define HAS_WIFI
#include "esp_wifi.h"
#endif

#define PARTITION "files"
#define MOUNT "/flash"

// A card is the home folder, unless that would hide files in flash. It never has both names, since a move from one to
// the other would then remove the only copy. The agent's keys, settings and memory stay in flash.
static bool home_on_card;

static bool has_entries(const char *path) {
    DIR *listing = opendir(path);
    if (listing == NULL) {
        return false;
    }
    bool any = readdir(listing) != NULL;
    closedir(listing);
    return any;
}

static bool is_under(const char *path, const char *folder) {
    size_t size = strlen(folder);
    return strncmp(path, folder, size) == 0 && (path[size] == '/' || path[size] == '\0');
}

static void restart(void *context) {
    esp_restart();
}

void agent_platform_fill(claw_port_t *port) {
    agent_pins_fill(port);
    agent_clock_fill(port);
    port->restart = restart;
}

// LittleFS has its name at offset 8 of one of its first two blocks. A failed read counts as finding it.
static bool may_hold_files(void) {
    const esp_partition_t *partition =
        esp_partition_find_first(ESP_PARTITION_TYPE_DATA, ESP_PARTITION_SUBTYPE_ANY, PARTITION);
    for (size_t block = 0; partition != NULL && block < 2; block++) {
        char name[8];
        if (esp_partition_read(partition, block * partition->erase_size + 8, name, sizeof name) != ESP_OK ||
            memcmp(name, "littlefs", sizeof name) == 0) {
            return true;
        }
    }
    return false;
}

void agent_platform_start(void) {
    // A mount also fails for want of memory, or on a later version's files, and neither may cost the user's data.
    const esp_vfs_littlefs_conf_t config = {
        .base_path = MOUNT, .partition_label = PARTITION, .format_if_mount_failed = !may_hold_files()};
    esp_err_t mounted = esp_vfs_littlefs_register(&config);
    if (mounted != ESP_OK) {
        ESP_LOGE(AGENT_LOG, "no storage: %s", esp_err_to_name(mounted));
    }
    if (board_info.mount_card != NULL) {
        home_on_card = board_info.mount_card(CLAW_USER_CARD) && !has_entries(MOUNT CLAW_USER_HOME);
        ESP_LOGI(AGENT_LOG, CLAW_USER_HOME " is %s", home_on_card ? "on the card" : "in flash");
    }
    agent_clock_start();
}

void agent_platform_path(const char *path, char native[NATIVE_PATH_BYTES]) {
    const char *card = home_on_card ? CLAW_USER_HOME : CLAW_USER_CARD;
    bool on_card = is_under(path, card);
    (void)snprintf(native, NATIVE_PATH_BYTES, "%s%s", on_card ? CLAW_USER_CARD : MOUNT,
                   on_card ? path + strlen(card) : path);
}

// Whatever starts the radio also starts the network stack. Until then there is no interface, and a socket would abort.
bool agent_platform_online(void) {
    esp_netif_t *interface = esp_netif_get_default_netif();
    esp_netif_ip_info_t address;
    return interface != NULL && esp_netif_is_netif_up(interface) &&
           esp_netif_get_ip_info(interface, &address) == ESP_OK && address.ip.addr != 0;
}

void agent_platform_health(claw_health_t *health) {
    const uint32_t usable = MALLOC_CAP_INTERNAL | MALLOC_CAP_8BIT;
    health->heap_free = heap_caps_get_free_size(usable);
    health->heap_lowest = heap_caps_get_minimum_free_size(usable);
    health->heap_largest = heap_caps_get_largest_free_block(usable);
    health->uptime_s = (uint32_t)(esp_timer_get_time() / 1000000);
    health->home_on_card = home_on_card;
    size_t size = 0, used = 0;
    if (esp_littlefs_info(PARTITION, &size, &used) == ESP_OK) {
        health->storage_size = size;
        health->storage_used = used;
    }
#ifdef HAS_WIFI
    if (esp_wifi_sta_get_rssi(&health->rssi) != ESP_OK) {
        health->rssi = 0;
    }
#endif
}
