#include "port.h"

#include "_cgo_export.h"
#include "shell_port.h"

// Go exports neither const nor a context that is a handle, so each callback passes through one of these.
#define HANDLE (((port_claw_t *)context)->handle)

// The deepest calls end in a read or a write, so that is where the stack is measured.
static void measure_stack(port_claw_t *host) {
    uint32_t used = (uint32_t)(host->stack_top - (uintptr_t)__builtin_frame_address(0));
    host->stack_used = used > host->stack_used ? used : host->stack_used;
}

static claw_status_t on_open(void *context, const char *path, claw_mode_t mode, int *file) {
    return clawOpen(HANDLE, (char *)path, mode, file);
}

static claw_status_t on_read(void *context, int file, uint32_t offset, void *bytes, size_t *size) {
    measure_stack(context);
    return clawRead(HANDLE, file, offset, bytes, size);
}

static claw_status_t on_write(void *context, int file, const void *bytes, size_t size) {
    measure_stack(context);
    return clawWrite(HANDLE, file, (void *)bytes, size);
}

static claw_status_t on_close(void *context, int file) {
    return clawClose(HANDLE, file);
}

static claw_status_t on_truncate(void *context, const char *path, uint32_t size) {
    return clawTruncate(HANDLE, (char *)path, size);
}

static claw_status_t on_rename(void *context, const char *from, const char *to) {
    return clawRename(HANDLE, (char *)from, (char *)to);
}

static claw_status_t on_remove(void *context, const char *path) {
    return clawRemove(HANDLE, (char *)path);
}

static claw_status_t on_make_folder(void *context, const char *path) {
    return clawMakeFolder(HANDLE, (char *)path);
}

static claw_status_t on_stat(void *context, const char *path, claw_entry_t *entry) {
    return clawStat(HANDLE, (char *)path, entry);
}

static claw_status_t on_next_entry(void *context, const char *folder, claw_entry_t *entry) {
    return clawNextEntry(HANDLE, (char *)folder, entry);
}

static claw_status_t on_http_open(void *context, const claw_request_t *request) {
    return clawHTTPOpen(HANDLE, (claw_request_t *)request);
}

static claw_status_t on_http_write(void *context, const void *bytes, size_t size) {
    return clawHTTPWrite(HANDLE, (void *)bytes, size);
}

static claw_status_t on_http_respond(void *context, claw_response_t *response) {
    return clawHTTPRespond(HANDLE, response);
}

static claw_status_t on_http_read(void *context, void *bytes, size_t *size) {
    return clawHTTPRead(HANDLE, bytes, size);
}

static void on_http_close(void *context) {
    clawHTTPClose(HANDLE);
}

static claw_status_t on_gpio_write(void *context, uint8_t pin, bool high) {
    return clawGPIOWrite(HANDLE, pin, high);
}

static claw_status_t on_gpio_read(void *context, uint8_t pin, bool *high) {
    return clawGPIORead(HANDLE, pin, high);
}

static claw_status_t on_i2c(void *context, const claw_i2c_t *transfer) {
    return clawI2C(HANDLE, (claw_i2c_t *)transfer);
}

static claw_status_t on_pulses(void *context, uint8_t pin, uint32_t start_us, uint8_t *widths, size_t *count) {
    return clawPulses(HANDLE, pin, start_us, widths, count);
}

static void on_health(void *context, claw_health_t *health) {
    clawHealth(HANDLE, health);
    health->stack_used = ((port_claw_t *)context)->stack_used;
}

static void on_restart(void *context) {
    clawRestart(HANDLE);
}

static void on_wait(void *context, uint32_t ms) {
    clawWait(HANDLE, ms);
}

static uint32_t on_millis(void *context) {
    return clawMillis(HANDLE);
}

static int64_t on_utc(void *context) {
    return clawUTC(HANDLE);
}

static void on_offer_utc(void *context, int64_t utc) {
    clawOfferUTC(HANDLE, utc);
}

static uint32_t on_random(void *context) {
    return clawRandom(HANDLE);
}

static void on_lock(void *context) {
    clawLock(HANDLE);
}

static void on_unlock(void *context) {
    clawUnlock(HANDLE);
}

static void on_wake(void *context) {
    clawWake(HANDLE);
}

static void on_wake_dial(void *context) {
    clawWakeDial(HANDLE);
}

void port_claw_init(port_claw_t *host, const char *version, const char *hardware, uint64_t pins) {
    const claw_port_t port = {
        .context = host,
        .version = version,
        .hardware = hardware,
        .pins = pins,
        .open = on_open,
        .read = on_read,
        .write = on_write,
        .close = on_close,
        .truncate = on_truncate,
        .rename = on_rename,
        .remove = on_remove,
        .make_folder = on_make_folder,
        .stat = on_stat,
        .next_entry = on_next_entry,
        .http_open = on_http_open,
        .http_write = on_http_write,
        .http_respond = on_http_respond,
        .http_read = on_http_read,
        .http_close = on_http_close,
        .gpio_write = on_gpio_write,
        .gpio_read = on_gpio_read,
        .i2c = on_i2c,
        .pulses = on_pulses,
        .health = on_health,
        .restart = on_restart,
        .wait = on_wait,
        .millis = on_millis,
        .utc = on_utc,
        .offer_utc = on_offer_utc,
        .random = on_random,
        .lock = on_lock,
        .unlock = on_unlock,
        .wake = on_wake,
        .wake_dial = on_wake_dial,
    };
    claw_init(&host->state, &port, port_shell_modules);
}

void port_claw_run(port_claw_t *host) {
    host->stack_top = (uintptr_t)__builtin_frame_address(0);
    claw_run(&host->state.runtime);
}

bool port_claw_cancelled(const claw_request_t *request) {
    return request->cancel.test(request->cancel.claw);
}
