// Wi-Fi, in a build that has it.
#include "internal.h"
#include "sdkconfig.h"

#if CONFIG_AGENT_DIAL_RADIO
#include "port_wifi.h"

static void wake_dial(void) {
    task_wake(TASK_DIAL, 0);
}

static void start_radio(const app_port_t *port) {
    port_wifi_start(port, (port_wifi_host_t){wake_dial, logs_printf});
}

static const radio_t wifi = {start_radio, port_wifi_attach, port_wifi_deliver, port_wifi_report};
const radio_t *const radio = &wifi;
#else
const radio_t *const radio = NULL;
#endif
