// The linux target: files in a folder, the computer's network and clock, and no pins.
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "agent_port.h"
#include "esp_crt_bundle.h"
#include "esp_event.h"

static const char *folder;
static time_t started;

static int64_t utc(void *context) {
    return time(NULL);
}

static void offer_utc(void *context, int64_t offered) {
}

static void restart(void *context) {
    exit(EXIT_SUCCESS);
}

void agent_platform_fill(claw_port_t *port) {
    port->utc = utc;
    port->offer_utc = offer_utc;
    port->restart = restart;
}

// The file is in the form that ESP-IDF's gen_crt_bundle.py writes, and takes the place of the built-in bundle.
static void trust_bundle(const char *path) {
    static _Alignas(uint32_t) uint8_t bundle[128 * 1024];
    FILE *file = fopen(path, "rb");
    if (file == NULL) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    ESP_ERROR_CHECK(esp_crt_bundle_set(bundle, fread(bundle, 1, sizeof bundle, file)));
    (void)fclose(file);
}

void agent_platform_start(void) {
    started = time(NULL);
    (void)signal(SIGPIPE, SIG_IGN);
    (void)esp_event_loop_create_default(); // With the radio there already is one.
    folder = getenv("AGENT_DIAL_FILES");
    if (folder != NULL && mkdir(folder, 0700) != 0 && errno != EEXIST) {
        perror(folder);
        exit(EXIT_FAILURE);
    }
    const char *bundle = getenv("AGENT_DIAL_BUNDLE");
    if (bundle != NULL) {
        trust_bundle(bundle);
    }
}

void agent_platform_poll(void) {
}

// With no folder every path is empty, which names nothing, so the agent has no storage.
void agent_platform_path(const char *path, char native[NATIVE_PATH_BYTES]) {
    if (folder == NULL || snprintf(native, NATIVE_PATH_BYTES, "%s%s", folder, path) >= NATIVE_PATH_BYTES) {
        native[0] = '\0';
    }
}

bool agent_platform_online(void) {
    return true;
}

bool agent_platform_knows_time(void) {
    return true;
}

void agent_platform_health(claw_health_t *health) {
    health->uptime_s = (uint32_t)(time(NULL) - started);
}
