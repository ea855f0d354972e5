// What the port's files share.
#pragma once

#include "app.h"
#include "platform.h"

// tasks.c

typedef enum { TASK_DIAL, TASK_INPUT, TASK_AUDIO, TASK_COUNT } task_t;

// Starts a task that runs under the watchdog. A board that has no memory for it at boot restarts.
void task_start(task_t task, void (*run)(void));

// Sets bits in a task's notification, which ends its task_sleep. With no bits it only wakes the task.
void task_wake(task_t task, uint32_t bits);

// Feeds the watchdog, waits for task_wake or at most that long, and returns the bits that were set.
uint32_t task_sleep(uint32_t most_ms);

void tasks_report_stacks(void);

// usb.c, for the dial task alone

// Hands the app what has arrived. Returns true if more may be waiting.
bool usb_deliver(app_t *app);
void usb_send(void *context, const void *bytes, size_t size);

// input.c

void input_start(void);
void input_deliver(app_t *app, uint32_t not_before);
void input_report_battery(void);

// audio.c

void audio_start(void);
void audio_deliver(app_t *app);
void audio_cue(void *context, app_cue_t cue);
void audio_tone(void *context, uint16_t hz);
void audio_listen(void *context, bool on);

// panel.c

// Starts the renderer, and sets the port's form and its callbacks for the panel.
void panel_start(app_port_t *port);

// store.c

void store_start(void);
size_t store_load(void *context, const char *key, void *value, size_t capacity);
bool store_save(void *context, const char *key, const void *value, size_t size);

// Says what is wrong with NVS, or returns NULL.
const char *store_fault(void);

// radio.c

// These are port_wifi.h's functions.
typedef struct {
    void (*start)(const app_port_t *port);
    void (*attach)(app_t *app);
    uint32_t (*deliver)(void);
    void (*report)(void);
} radio_t;

// NULL in a build without the radio.
extern const radio_t *const radio;

// logs.c

// Stops copying log lines to the console, which would cut into frames.
void logs_leave_console(void);

// Sends the lines that were kept, if a hub is there to take them.
void logs_deliver(app_t *app);

// Logs a line as it is, with no level, time or tag in front. Any task may call it.
__attribute__((format(printf, 1, 2))) void logs_printf(const char *format, ...);

// health.c

// Logs the state of every part.
void log_hardware(void);

// Logs the stacks, the heap and the drawing since the last call.
void log_load(const app_port_t *port);
