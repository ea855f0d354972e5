// What the resident agent needs from the thing it runs on. Each callback gets context first. Only the agent's task
// calls them, and they may block, except for those under "Tasks", which never block for long and suit any task.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "runtime/status.h"

#define CLAW_PATH_BYTES 128 // with its terminator
#define CLAW_NAME_BYTES 64  // one part of a path, with its terminator
#define CLAW_OPEN_FILES 8

typedef enum {
    CLAW_READ,
    CLAW_CREATE, // makes the file, or empties it
    CLAW_APPEND, // makes the file if it is absent
} claw_mode_t;

typedef struct {
    char name[CLAW_NAME_BYTES];
    uint32_t size;
    uint32_t stamp; // differs after an edit on a computer; zero where none can be made
    bool folder;
    bool brief; // the caller of next_entry sets this if it needs no size or stamp, which cost a search each
} claw_entry_t;

typedef struct {
    const char *name;
    const char *value;
} claw_header_t;

// A test that a blocked call polls to learn that it was cancelled. Call it without holding the lock.
typedef struct {
    bool (*test)(claw_t *claw);
    claw_t *claw;
} claw_cancel_t;

typedef struct {
    const char *method;
    const char *url; // http or https; it may hold a secret, so it is never logged
    const claw_header_t *headers;
    size_t header_count;
    uint32_t body_size;
    uint32_t timeout_ms; // the longest silence, not the whole exchange
    claw_cancel_t cancel;
    char *location; // NULL, or takes the response's Location header, cut to location_bytes with its terminator
    size_t location_bytes;
} claw_request_t;

// An absent header is empty, and a long one is cut.
typedef struct {
    int status;
    char content_type[40];
    char retry_after[32];
    char retry_after_ms[16];
    char should_retry[8]; // x-should-retry
} claw_response_t;

typedef struct {
    uint32_t heap_free, heap_lowest, heap_largest; // bytes; all zero where they mean nothing
    uint32_t stack_free;                           // the least that the agent's task has had; zero if unknown
    uint32_t stack_used;                           // the most that it has used; zero if unknown
    uint32_t storage_used, storage_size;
    uint32_t uptime_s;
    int rssi; // dBm, or zero without Wi-Fi
    bool online;
    bool home_on_card; // the user's files are then not in the storage above
} claw_health_t;

// Writes, then reads after a repeated start. With nothing to write or read it only probes the address.
typedef struct {
    uint8_t sda, scl, address;
    uint32_t hz;
    const uint8_t *write;
    size_t write_size;
    uint8_t *read;
    size_t read_size;
} claw_i2c_t;

typedef struct {
    void *context;
    const char *version;
    const char *hardware;
    uint64_t pins; // a bit for each GPIO that is free for the user's own wiring

    // Files. Paths are absolute and clean. A power cut may lose or tear what was written to a file that is still open,
    // and nothing else: every other call is whole or not at all, and lasts once it has returned.
    claw_status_t (*open)(void *context, const char *path, claw_mode_t mode, int *file);
    // Reads up to *size bytes and sets *size, which falls short only at the end of the file.
    claw_status_t (*read)(void *context, int file, uint32_t offset, void *bytes, size_t *size);
    claw_status_t (*write)(void *context, int file, const void *bytes, size_t size);
    claw_status_t (*close)(void *context, int file);
    claw_status_t (*truncate)(void *context, const char *path, uint32_t size);
    claw_status_t (*rename)(void *context, const char *from, const char *to); // replaces a file; moves a folder too
    claw_status_t (*remove)(void *context, const char *path);                 // a file or an empty folder
    claw_status_t (*make_folder)(void *context, const char *path);            // CLAW_OK if it is there
    claw_status_t (*stat)(void *context, const char *path, claw_entry_t *entry);
    // Replaces the entry with the one whose name is next in byte order, or returns CLAW_ABSENT. Start with no name.
    // As with readdir, a name that is made after the start may be missed.
    // A name or path that is too long is left out, and the folder then ends with CLAW_TOO_BIG.
    claw_status_t (*next_entry)(void *context, const char *folder, claw_entry_t *entry);

    // One HTTP exchange at a time: open, write the body, respond, read, and always close. The port verifies
    // certificates and follows no redirect. A blocked call tests request->cancel after each wake, or four times a
    // second, and returns CLAW_STOPPED if it holds. The request stays in place until the close.
    claw_status_t (*http_open)(void *context, const claw_request_t *request);
    claw_status_t (*http_write)(void *context, const void *bytes, size_t size);
    claw_status_t (*http_respond)(void *context, claw_response_t *response);
    // Returns as soon as it has any bytes. It sets *size to zero at the body's proper end.
    claw_status_t (*http_read)(void *context, void *bytes, size_t *size);
    void (*http_close)(void *context);

    // Hardware. The pins have been checked.
    claw_status_t (*gpio_write)(void *context, uint8_t pin, bool high);
    claw_status_t (*gpio_read)(void *context, uint8_t pin, bool *high); // leaves an output driven
    claw_status_t (*i2c)(void *context, const claw_i2c_t *transfer);
    // Holds a pin low for start_us, lets go, and times up to *count high pulses in microseconds, setting *count.
    claw_status_t (*pulses)(void *context, uint8_t pin, uint32_t start_us, uint8_t *widths, size_t *count);
    void (*health)(void *context, claw_health_t *health);
    void (*restart)(void *context);

    // Sleeps for this long, or until a wake, which counts even if it came first.
    void (*wait)(void *context, uint32_t ms);

    // Tasks.
    uint32_t (*millis)(void *context);             // wraps
    int64_t (*utc)(void *context);                 // seconds since 1970, or zero until the time is known
    void (*offer_utc)(void *context, int64_t utc); // a hub's time, for a port with no better source
    uint32_t (*random)(void *context);             // unpredictable
    void (*lock)(void *context);                   // guards claw_shared_t; not recursive
    void (*unlock)(void *context);
    void (*wake)(void *context);      // the agent's task
    void (*wake_dial)(void *context); // makes the dial's task call app_tick soon
} claw_port_t;
