// The task that owns the app. Every other task reaches it through a bounded queue, which this one drains.
#include <stdio.h>

#include "board.h"
#include "port.h"
#include "port_parts.h"

#define LOAD_REPORT_MS 60000

static app_t app;
static app_port_t port;
static bool newly_welcomed;

static void on_welcome(void *context) {
    (void)context;
    newly_welcomed = true;
}

// A hub mostly arrives long after the boot, so every welcome is told again how the board is.
static void report(uint32_t now) {
    static uint32_t reported_at;
    logs_deliver(&app);
    if (newly_welcomed) {
        evidence_of_hardware();
    }
    if (newly_welcomed || (app_is_linked(&app) && now - reported_at >= LOAD_REPORT_MS)) {
        evidence_of_load(&port);
        reported_at = now;
    }
    newly_welcomed = false;
}

static void run_dial(void) {
    platform_usb_start(xTaskGetCurrentTaskHandle());
    uint32_t now = platform_now_ms();
    app_init(&app, &port, now);
    input_start();
    for (;;) {
        // Sound comes before the pusher that ends its take, and input before the messages that change what it hit.
        audio_deliver(&app);
        input_deliver(&app, now);
        bool more = usb_deliver(&app);
        now = platform_now_ms();
        uint32_t due_ms = app_tick(&app, now);
        app_tick_took(&app, platform_now_ms() - now);
        report(now);

        // Drawing has used up some of the wait. A tick's sleep leaves time for the idle task, which is watched too.
        uint32_t spent_ms = platform_now_ms() - now;
        vTaskDelay(1);
        task_sleep(more || spent_ms >= due_ms ? 0 : due_ms - spent_ms);
    }
}

static const char *mac_text(void) {
    static char text[sizeof "aa:bb:cc:dd:ee:ff"];
    uint8_t mac[6];
    platform_read_mac(mac);
    (void)snprintf(text, sizeof text, "%02x:%02x:%02x:%02x:%02x:%02x", mac[0], mac[1], mac[2], mac[3], mac[4], mac[5]);
    return text;
}

void port_start(void) {
    port = (app_port_t){
        .version = FIRMWARE_VERSION,
        .hardware = board_info.hardware,
        .mac = mac_text(),
        .window = PLATFORM_USB_WINDOW,
        .send = usb_send,
        .welcomed = on_welcome,
        .cue = audio_cue,
        .listen = audio_listen,
        .load = store_load,
        .save = store_save,
    };
    store_start();
    panel_start(&port);
    evidence_of_hardware();
    logs_leave_console();
    audio_start();
    task_start(TASK_DIAL, run_dial);
}
