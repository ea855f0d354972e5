// Log lines. Any task may log, but only the dial task writes to USB, so lines wait in a queue and never cut into a
// frame. They wait there for a hub, too: the first one to arrive hears about the boot.
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "esp_log.h"
#include "freertos/FreeRTOS.h"
#include "freertos/message_buffer.h"
#include "freertos/semphr.h"
#include "internal.h"
#include "port.h"

#define LINE_BYTES 160
#define QUEUE_BYTES 2048

static MessageBufferHandle_t lines;
static atomic_uint dropped;
static _Atomic bool on_console = true;

static SemaphoreHandle_t writing; // guards what follows, and the queue's writing end
static char line[LINE_BYTES];
static size_t line_size;

static void add_to_line(const char *format, va_list arguments) {
    (void)vsnprintf(line + line_size, sizeof line - line_size, format, arguments);
    line_size = strlen(line);
}

static void end_line(bool keep) {
    if (on_console) {
        (void)puts(line);
    }
    if (keep && line_size > 0 && xMessageBufferSend(lines, line, line_size, 0) == 0) {
        dropped++;
    }
    line_size = 0;
    task_wake(TASK_DIAL, 0);
}

// Some of ESP-IDF's libraries log one line in several calls.
static int keep_log(const char *format, va_list arguments) {
    xSemaphoreTake(writing, portMAX_DELAY);
    add_to_line(format, arguments);
    if (line_size > 0 && line[line_size - 1] == '\n') {
        line[--line_size] = '\0';
        end_line(true);
    } else if (line_size == sizeof line - 1) {
        end_line(true);
    }
    xSemaphoreGive(writing);
    return 0;
}

void logs_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    xSemaphoreTake(writing, portMAX_DELAY);
    if (line_size > 0) {
        end_line(true);
    }
    add_to_line(format, arguments);
    // The health lines of the boot are not queued, since they are logged again after every welcome.
    end_line(!on_console);
    xSemaphoreGive(writing);
    va_end(arguments);
}

void port_keep_logs(void) {
    lines = xMessageBufferCreate(QUEUE_BYTES);
    writing = xSemaphoreCreateMutex();
    configASSERT(lines != NULL && writing != NULL);
    esp_log_set_vprintf(keep_log);
}

void logs_leave_console(void) {
    on_console = false;
}

void logs_deliver(app_t *app) {
    if (!app_is_linked(app)) {
        return;
    }
    // A task that logs without end must not keep the dial here.
    char text[LINE_BYTES];
    for (size_t sent = 0; sent < QUEUE_BYTES && !xMessageBufferIsEmpty(lines);) {
        size_t size = xMessageBufferReceive(lines, text, sizeof text, 0);
        app_log(app, text, size);
        sent += size;
    }
    unsigned missing = atomic_exchange(&dropped, 0);
    if (missing > 0) {
        logs_printf("%u log lines were dropped", missing);
    }
}
