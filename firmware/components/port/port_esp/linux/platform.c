// ESP-IDF's linux target, which has no watchdog, no MAC and no heap of its own.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "esp_partition.h"
#include "esp_private/partition_linux.h"
#include "internal.h"

// ESP-IDF makes a temporary file of erased flash that holds the partition table. It stays mapped once unlinked.
static const uint8_t *map_blank_flash(void) {
    const uint8_t *flash = NULL;
    ESP_ERROR_CHECK(esp_partition_file_mmap(&flash));
    unlink(esp_partition_get_file_mmap_ctrl_act()->flash_file_name);
    return flash;
}

static void create_flash_file(const char *path) {
    const uint8_t *flash = map_blank_flash();
    size_t size = esp_partition_get_file_mmap_ctrl_act()->flash_file_size;
    int file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
    if (file < 0 || write(file, flash, size) != (ssize_t)size || close(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    ESP_ERROR_CHECK(esp_partition_file_munmap());
}

// Flash is a file. The one that AGENT_DIAL_FLASH names outlives the process; without that, nothing does.
void platform_flash_start(void) {
    const char *kept = getenv("AGENT_DIAL_FLASH");
    if (kept == NULL) {
        esp_partition_iterator_release(esp_partition_find(ESP_PARTITION_TYPE_ANY, ESP_PARTITION_SUBTYPE_ANY, NULL));
        unlink(esp_partition_get_file_mmap_ctrl_act()->flash_file_name);
        return;
    }
    if (access(kept, F_OK) != 0) {
        create_flash_file(kept);
    }
    esp_partition_file_mmap_ctrl_t *wanted = esp_partition_get_file_mmap_ctrl_input();
    (void)snprintf(wanted->flash_file_name, sizeof wanted->flash_file_name, "%s", kept);
}

void platform_watch_task(void) {
}

void platform_feed_watchdog(void) {
}

// FreeRTOS's own tick falls behind whenever the computer is busy.
uint32_t platform_now_ms(void) {
    static time_t boot_second;
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    if (boot_second == 0) {
        boot_second = now.tv_sec;
    }
    return (uint32_t)((now.tv_sec - boot_second) * 1000 + now.tv_nsec / 1000000);
}

void platform_read_mac(uint8_t mac[6]) {
    static const uint8_t locally_administered[6] = {0x02, 0, 0, 0, 0, 0x02};
    memcpy(mac, locally_administered, sizeof locally_administered);
}

void platform_report_memory(void) {
}
