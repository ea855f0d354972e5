// The port's tasks, with their stacks and priorities in one table.
#include "internal.h"
#include "render.h"

// No task may sleep through the watchdog's timeout.
#define LONGEST_SLEEP_MS 1000

// Sampling outranks drawing, so that a slow frame costs neither a touch nor a syllable.
static const struct {
    const char *name;
    size_t stack_bytes;
    UBaseType_t priority;
} plans[TASK_COUNT] = {
    [TASK_DIAL] = {"dial", RENDER_STACK_BYTES + 3072, 5},
    [TASK_INPUT] = {"input", 3072, 6},
    [TASK_AUDIO] = {"audio", 3072, 7},
};

static struct {
    _Atomic(TaskHandle_t) handle;
    void (*run)(void);
} tasks[TASK_COUNT];

static void enter(void *index) {
    task_t task = (task_t)(uintptr_t)index;
    tasks[task].handle = xTaskGetCurrentTaskHandle();
    platform_watch_task();
    tasks[task].run();
}

void task_start(task_t task, void (*run)(void)) {
    tasks[task].run = run;
    // The linux target counts a stack in words, and needs that much more for the C library and its signals.
    BaseType_t made = xTaskCreate(enter, plans[task].name, plans[task].stack_bytes, (void *)(uintptr_t)task,
                                  plans[task].priority, NULL);
    configASSERT(made == pdPASS);
}

void task_wake(task_t task, uint32_t bits) {
    if (tasks[task].handle != NULL) {
        xTaskNotify(tasks[task].handle, bits, eSetBits);
    }
}

uint32_t task_sleep(uint32_t most_ms) {
    uint32_t bits = 0;
    platform_feed_watchdog();
    TickType_t ticks = pdMS_TO_TICKS(most_ms < LONGEST_SLEEP_MS ? most_ms : LONGEST_SLEEP_MS);
    return xTaskNotifyWait(0, UINT32_MAX, &bits, ticks) == pdTRUE ? bits : 0;
}

void tasks_report_stacks(void) {
    for (size_t i = 0; i < TASK_COUNT; i++) {
        if (tasks[i].handle != NULL) {
            logs_printf("AD_STACK %s size=%zu unused=%zu", plans[i].name, plans[i].stack_bytes * sizeof(StackType_t),
                        uxTaskGetStackHighWaterMark(tasks[i].handle) * sizeof(StackType_t));
        }
    }
    static const char *const others[] = {"claw", "httpd"};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        TaskHandle_t task = xTaskGetHandle(others[i]);
        if (task != NULL) {
            logs_printf("AD_STACK %s unused=%zu", others[i], uxTaskGetStackHighWaterMark(task) * sizeof(StackType_t));
        }
    }
}
