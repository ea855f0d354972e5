// What differs between the chip and ESP-IDF's linux target. Each has a folder that implements this.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "freertos/FreeRTOS.h"
#include "freertos/task.h"

// The USB driver discards whatever arrives beyond this many unread bytes, so hello tells the hub to stay within it.
#define PLATFORM_USB_WINDOW 4096

// The most that one write can carry.
#define PLATFORM_USB_WRITE_BYTES 512

// How long a reader may pause before it counts as gone.
extern const uint32_t platform_usb_timeout_ms;

// Opens the port. The reader is notified whenever bytes arrive.
void platform_usb_start(TaskHandle_t reader);

// Takes bytes that have arrived, without waiting.
size_t platform_usb_read(uint8_t *bytes, size_t capacity);

// Queues bytes, or returns false if there was no room for them in time.
bool platform_usb_write(const uint8_t *bytes, size_t size, uint32_t wait_ms);

// Makes flash ready for NVS and file systems.
void platform_flash_start(void);

// Puts the calling task under the watchdog, which it must then feed every few seconds.
void platform_watch_task(void);
void platform_feed_watchdog(void);

uint32_t platform_now_ms(void);
void platform_read_mac(uint8_t mac[6]);

// Logs what only this platform can measure, as AD_ lines.
void platform_report_memory(void);
