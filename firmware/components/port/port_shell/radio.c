// The wifi command's radio, in a build that has one.
#include "internal.h"
#include "sdkconfig.h"

#if CONFIG_AGENT_DIAL_RADIO
#include "port_wifi.h"

static bool join(void *context, const char *ssid, const char *password) {
    return port_wifi_join(ssid, password);
}

static bool scan(void *context, void (*found)(void *finder, const char *ssid, int rssi), void *finder) {
    return port_wifi_scan(found, finder);
}

static bool stay_away(void *context, bool away) {
    return port_wifi_stay_away(away);
}

static const shell_wifi_t *const station = &(const shell_wifi_t){scan, join, stay_away};

size_t shell_radio_reserve(void) {
    return port_wifi_reserve();
}
#else
static const shell_wifi_t *const station = NULL;

// This covers a recording and the drivers' own buffers.
size_t shell_radio_reserve(void) {
    return (size_t)32 * 1024;
}
#endif

void shell_radio_fill(shell_port_t *port) {
    port->wifi = station;
}
