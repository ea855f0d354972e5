// The microSD slot, on SPI3. It cannot tell whether a card is in it.
#include "chip.h"
#include "driver/sdspi_host.h"
#include "esp_vfs_fat.h"
#include "internal.h"

#define OPEN_FILES 4

static _Atomic bool asked;
static chip_fault_t fault;

// Returns NULL or what went wrong.
static const char *mount(const char *path) {
    const spi_bus_config_t wires = {
        .mosi_io_num = GPIO_NUM_14,
        .miso_io_num = GPIO_NUM_39,
        .sclk_io_num = GPIO_NUM_40,
        .quadwp_io_num = GPIO_NUM_NC,
        .quadhd_io_num = GPIO_NUM_NC,
    };
    if (spi_bus_initialize(SPI3_HOST, &wires, SPI_DMA_CH_AUTO) != ESP_OK) {
        return "ESP-IDF could not start SPI";
    }
    sdmmc_host_t host = SDSPI_HOST_DEFAULT();
    host.slot = SPI3_HOST;
    sdspi_device_config_t slot = SDSPI_DEVICE_CONFIG_DEFAULT();
    slot.host_id = SPI3_HOST;
    slot.gpio_cs = GPIO_NUM_12;
    const esp_vfs_fat_mount_config_t options = {.max_files = OPEN_FILES, .format_if_mount_failed = false};
    sdmmc_card_t *card;
    esp_err_t error = esp_vfs_fat_sdspi_mount(path, &host, &slot, &options, &card);
    if (error == ESP_OK) {
        return NULL;
    }
    spi_bus_free(SPI3_HOST);
    return error == ESP_FAIL ? "the card has no FAT file system; format it as FAT32" : "no card answered";
}

bool microsd_mount(const char *path) {
    fault = mount(path);
    asked = true;
    return fault == NULL;
}

void microsd_report(board_reporter_t report) {
    if (asked) {
        report("microsd", fault);
    }
}
