// The AD_ lines that say how the board is doing. docs/contributing/firmware.md lists them.
#include <inttypes.h>

#include "board.h"
#include "esp_system.h"
#include "internal.h"

static const char *reset_reason(void) {
    switch (esp_reset_reason()) {
    case ESP_RST_POWERON:
        return "power";
    case ESP_RST_USB:
        return "usb";
    case ESP_RST_SW:
        return "software";
    case ESP_RST_PANIC:
        return "panic";
    case ESP_RST_INT_WDT:
    case ESP_RST_TASK_WDT:
    case ESP_RST_WDT:
        return "watchdog";
    case ESP_RST_BROWNOUT:
        return "brownout";
    default:
        return "other";
    }
}

static void report_part(const char *part, const char *fault) {
    if (fault == NULL) {
        logs_printf("AD_HARDWARE %s ok", part);
    } else {
        logs_printf("AD_HARDWARE %s failed: %s", part, fault);
    }
}

void log_hardware(void) {
    logs_printf("AD_HARDWARE %s reset=%s uptime_ms=%" PRIu32, board_info.hardware, reset_reason(), platform_now_ms());
    board_report(report_part);
    report_part("nvs", store_fault());
}

void log_load(const app_port_t *port) {
    static app_display_t before;
    static uint32_t before_at;
    app_display_t display = port->measure(port->context);
    uint32_t now = platform_now_ms();

    input_report_battery();
    tasks_report_stacks();
    platform_report_memory();
    logs_printf("AD_HEAP lvgl size=%" PRIu32 " peak=%" PRIu32, display.pool, display.pool_peak);
    logs_printf("AD_FPS updates=%" PRIu32 " pixels=%" PRIu32 " ms=%" PRIu32, display.updates - before.updates,
                display.pixels - before.pixels, now - before_at);
    before = display;
    before_at = now;
}
