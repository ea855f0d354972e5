// The linux target's link: a pty that loses bytes as the chip's USB driver does, so a hub that ignores the window
// fails here too.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#include "freertos/FreeRTOS.h"
#include "freertos/stream_buffer.h"
#include "internal.h"

#define POLL_MS 2
#define POLL_STACK_WORDS 4096

// A busy computer can keep the reader from running for much longer than it would pause by itself.
const uint32_t platform_usb_timeout_ms = 2000;

static int pty;
static StreamBufferHandle_t received;

// This stands in for the driver's interrupt. A task that blocked in the kernel would stop all lower ones, so it polls.
static void poll_pty(void *reader) {
    for (;;) {
        uint8_t packet[64];
        ssize_t size = read(pty, packet, sizeof packet);
        if (size > 0) {
            xStreamBufferSend(received, packet, (size_t)size, 0);
            xTaskNotify(reader, 0, eSetBits);
        } else {
            vTaskDelay(pdMS_TO_TICKS(POLL_MS));
        }
    }
}

static bool open_raw_pty(void) {
    struct termios mode;
    pty = posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK);
    if (pty < 0 || grantpt(pty) != 0 || unlockpt(pty) != 0 || tcgetattr(pty, &mode) != 0) {
        return false;
    }
    cfmakeraw(&mode);
    return tcsetattr(pty, TCSANOW, &mode) == 0;
}

void platform_usb_start(TaskHandle_t reader) {
    if (!open_raw_pty()) {
        perror("cannot open a pty");
        exit(EXIT_FAILURE);
    }
    received = xStreamBufferCreate(PLATFORM_USB_WINDOW, 1);
    configASSERT(received != NULL);
    BaseType_t made = xTaskCreate(poll_pty, "pty", POLL_STACK_WORDS, reader, configMAX_PRIORITIES - 1, NULL);
    configASSERT(made == pdPASS);
    (void)puts(ptsname(pty));
}

size_t platform_usb_read(uint8_t *bytes, size_t capacity) {
    return xStreamBufferReceive(received, bytes, capacity, 0);
}

bool platform_usb_write(const uint8_t *bytes, size_t size, uint32_t wait_ms) {
    uint32_t began = platform_now_ms();
    for (size_t at = 0; at < size;) {
        bool late = platform_now_ms() - began >= wait_ms;
        ssize_t written = write(pty, bytes + at, size - at);
        if (written > 0) {
            at += (size_t)written;
        } else if (late) {
            return false;
        } else {
            vTaskDelay(1);
        }
    }
    return true;
}
