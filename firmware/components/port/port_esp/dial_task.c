// The task that owns the app. Every other task reaches it through a bounded queue, which this one drains.
#include <stdio.h>

#include "board.h"
#include "internal.h"
#include "port.h"
#include "port_claw.h"

#define LOAD_REPORT_MS 60000

static app_t app;
static app_port_t port;
static bool newly_welcomed;

static void on_welcome(void *context) {
    (void)context;
    newly_welcomed = true;
}

// A hub usually connects long after the boot, so the board's health is logged again after every welcome.
static void report(uint32_t now) {
    static uint32_t reported_at;
    logs_deliver(&app);
    if (newly_welcomed) {
        log_hardware();
    }
    if (newly_welcomed && radio != NULL) {
        radio->report();
    }
    if (newly_welcomed || (app_is_linked(&app) && now - reported_at >= LOAD_REPORT_MS)) {
        log_load(&port);
        reported_at = now;
    }
    newly_welcomed = false;
}

#if CONFIG_AGENT_DIAL_CLAW
static uint32_t read_millis(void *context) {
    (void)context;
    return platform_now_ms();
}

static void wake_dial(void *context) {
    (void)context;
    task_wake(TASK_DIAL, 0);
}
#endif

static void run_dial(void) {
    platform_usb_start(xTaskGetCurrentTaskHandle());
    uint32_t now = platform_now_ms();
    app_init(&app, &port, now);
#if CONFIG_AGENT_DIAL_CLAW
    port_claw_start(&app, &(port_claw_options_t){FIRMWARE_VERSION, read_millis, wake_dial});
#endif
    if (radio != NULL) {
        radio->attach(&app);
    }
    input_start();
    for (;;) {
        // Sound comes before the pusher that ends its recording, and input before the messages that change what it hit.
        audio_deliver(&app);
        input_deliver(&app, now);
        bool more = usb_deliver(&app);
        now = platform_now_ms();
        uint32_t due_ms = app_tick(&app, now);
        app_tick_took(&app, platform_now_ms() - now);
        uint32_t radio_ms = radio != NULL ? radio->deliver() : due_ms;
        due_ms = radio_ms < due_ms ? radio_ms : due_ms;
        report(now);

        // Drawing has used up some of the wait. A tick's sleep leaves time for the tasks below this one.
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
        .tone = audio_tone,
        .listen = audio_listen,
        .load = store_load,
        .save = store_save,
    };
    store_start();
    panel_start(&port);
    log_hardware();
    if (radio != NULL) {
        radio->start(&port);
    }
    logs_leave_console();
    audio_start();
    task_start(TASK_DIAL, run_dial);
}
