// The USB link. Writes wait for a hub that is reading. After one write times out, later ones are dropped without
// waiting.
#include "internal.h"

#define SYNC_JSON_BYTES (sizeof "{\"t\":\"sync\",\"n\":4294967295}")

_Static_assert(PLATFORM_USB_WINDOW >= LIMIT_DEVICE_JSON_BYTES + SYNC_JSON_BYTES + 2 * FRAME_OVERHEAD_BYTES,
               "the window must hold the hub's largest frame and a sync");

// The driver cannot tell whether a program has the port open. A write that found no room says that none has, and
// only bytes from the host followed by a write that fits say otherwise.
static enum { READER_PRESENT, READER_GONE, READER_HEARD } reader;

bool usb_deliver(app_t *app) {
    uint8_t bytes[128];
    for (size_t taken = 0; taken < PLATFORM_USB_WINDOW; taken += sizeof bytes) {
        size_t size = platform_usb_read(bytes, sizeof bytes);
        if (size == 0) {
            return false;
        }
        if (reader == READER_GONE) {
            reader = READER_HEARD;
        }
        app_receive(app, bytes, size, platform_now_ms());
    }
    return true;
}

void usb_send(void *context, const void *bytes, size_t size) {
    (void)context;
    for (size_t at = 0; at < size; at += PLATFORM_USB_WRITE_BYTES) {
        size_t part = size - at < PLATFORM_USB_WRITE_BYTES ? size - at : PLATFORM_USB_WRITE_BYTES;
        uint32_t wait_ms = reader == READER_PRESENT ? platform_usb_timeout_ms : 0;
        if (!platform_usb_write((const uint8_t *)bytes + at, part, wait_ms)) {
            reader = READER_GONE;
            return;
        }
        if (reader == READER_HEARD) {
            reader = READER_PRESENT;
        }
        // A screenshot takes seconds to send, which is not a hang.
        platform_feed_watchdog();
    }
}
