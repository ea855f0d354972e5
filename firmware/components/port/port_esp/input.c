// The input task, which samples the finger, the pushers, the keys and the battery.
#include "freertos/FreeRTOS.h"
#include "freertos/queue.h"
#include "internal.h"
#include "sampler.h"

#define SAMPLE_MS 10
#define SAMPLES_PER_BATTERY 100

// A moving finger fills this in half a second, which is several times the slowest frame.
#define QUEUED_CHANGES 48

typedef struct {
    change_t change;
    uint32_t at;
} timed_change_t;

static QueueHandle_t changes;
static QueueHandle_t battery; // holds only the latest reading

static board_battery_t last_reading = {.percent = -1};

static bool post(change_t change) {
    bool queued = xQueueSend(changes, &((timed_change_t){change, platform_now_ms()}), 0) == pdTRUE;
    task_wake(TASK_DIAL, 0);
    return queued;
}

static void run_input(void) {
    sampler_t sampler = {0};
    for (uint32_t count = 0;; count++) {
        sampler_feed(&sampler, board_read_input(), post);
        if (count % SAMPLES_PER_BATTERY == 0) {
            board_battery_t reading = board_read_battery();
            xQueueOverwrite(battery, &reading);
        }
        task_sleep(SAMPLE_MS);
    }
}

void input_start(void) {
    changes = xQueueCreate(QUEUED_CHANGES, sizeof(timed_change_t));
    battery = xQueueCreate(1, sizeof(board_battery_t));
    configASSERT(changes != NULL && battery != NULL);
    task_start(TASK_INPUT, run_input);
}

static void apply(app_t *app, change_t change, uint32_t at) {
    switch (change.kind) {
    case CHANGE_TOUCH:
        app_touch(app, change.x, change.y, change.down, at);
        break;
    case CHANGE_PUSHER:
        app_button(app, change.pusher == 0 ? APP_BUTTON_A : APP_BUTTON_B, change.down, at);
        break;
    case CHANGE_KEY:
        app_key(app, change.key, at);
        break;
    case CHANGE_RELEASE:
        app_release(app);
        break;
    }
}

// A change keeps the time at which it happened, however long it waited. Otherwise a tap made while a card was being
// drawn could seem to come after the card's guard.
void input_deliver(app_t *app, uint32_t not_before) {
    timed_change_t next;
    while (xQueueReceive(changes, &next, 0) == pdTRUE) {
        apply(app, next.change, (int32_t)(next.at - not_before) > 0 ? next.at : not_before);
    }
    board_battery_t reading;
    if (xQueueReceive(battery, &reading, 0) == pdTRUE) {
        last_reading = reading;
        app_battery(app, reading.percent, reading.charging, reading.plugged);
    }
}

void input_report_battery(void) {
    if (last_reading.percent >= 0) {
        logs_printf("AD_BATTERY percent=%d charging=%d plugged=%d", last_reading.percent, last_reading.charging,
                    last_reading.plugged);
    }
}
