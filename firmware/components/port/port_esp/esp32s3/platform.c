// The ESP32-S3, whose link is its USB Serial/JTAG port.
#include "driver/usb_serial_jtag.h"
#include "driver/usb_serial_jtag_select.h"
#include "esp_heap_caps.h"
#include "esp_mac.h"
#include "esp_task_wdt.h"
#include "esp_timer.h"
#include "internal.h"

// Two frames of sound and the messages around them.
#define USB_SEND_BUFFER_BYTES 2560

const uint32_t platform_usb_timeout_ms = 100;

static TaskHandle_t usb_reader;

static void on_usb_interrupt(usj_select_notif_t event, BaseType_t *woken) {
    if (event == USJ_SELECT_READ_NOTIF) {
        xTaskNotifyFromISR(usb_reader, 0, eSetBits, woken);
    }
}

void platform_usb_start(TaskHandle_t reader) {
    usb_serial_jtag_driver_config_t config = {
        .tx_buffer_size = USB_SEND_BUFFER_BYTES,
        .rx_buffer_size = PLATFORM_USB_WINDOW,
    };
    usb_reader = reader;
    ESP_ERROR_CHECK(usb_serial_jtag_driver_install(&config));
    usb_serial_jtag_set_select_notif_callback(on_usb_interrupt);
}

size_t platform_usb_read(uint8_t *bytes, size_t capacity) {
    return (size_t)usb_serial_jtag_read_bytes(bytes, capacity, 0);
}

bool platform_usb_write(const uint8_t *bytes, size_t size, uint32_t wait_ms) {
    return usb_serial_jtag_write_bytes(bytes, size, pdMS_TO_TICKS(wait_ms)) > 0;
}

// ESP-IDF's start-up code has done it.
void platform_flash_start(void) {
}

void platform_watch_task(void) {
    ESP_ERROR_CHECK(esp_task_wdt_add(NULL));
}

void platform_feed_watchdog(void) {
    ESP_ERROR_CHECK(esp_task_wdt_reset());
}

uint32_t platform_now_ms(void) {
    return (uint32_t)(esp_timer_get_time() / 1000);
}

void platform_read_mac(uint8_t mac[6]) {
    ESP_ERROR_CHECK(esp_read_mac(mac, ESP_MAC_WIFI_STA));
}

void platform_report_memory(void) {
    const uint32_t internal = MALLOC_CAP_INTERNAL | MALLOC_CAP_8BIT;
    logs_printf("AD_HEAP internal free=%zu least=%zu largest=%zu", heap_caps_get_free_size(internal),
                heap_caps_get_minimum_free_size(internal), heap_caps_get_largest_free_block(internal));
}
