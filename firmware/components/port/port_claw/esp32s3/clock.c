// The time of day. SNTP outranks a hub, and a hub the board's own clock, which is set from either.
#include <stdatomic.h>
#include <sys/time.h>
#include <time.h>

#include "board.h"
#include "chip.h"
#include "esp_netif_sntp.h"

static atomic_bool known, from_sntp, unsaved;

static void set_time(int64_t seconds) {
    const struct timeval now = {.tv_sec = seconds};
    known = settimeofday(&now, NULL) == 0;
}

static void on_sntp(struct timeval *now) {
    known = from_sntp = unsaved = true;
}

static int64_t utc(void *context) {
    return known ? time(NULL) : 0;
}

bool agent_platform_knows_time(void) {
    return known;
}

static void offer_utc(void *context, int64_t offered) {
    if (!from_sntp && offered > 0) {
        set_time(offered);
        unsaved = true;
    }
}

void agent_clock_fill(claw_port_t *port) {
    port->utc = utc;
    port->offer_utc = offer_utc;
}

void agent_clock_start(void) {
    uint32_t kept = 0;
    if (board_info.read_clock != NULL && board_info.read_clock(&kept) && !known) {
        set_time(kept);
    }
}

void agent_platform_poll(void) {
    static bool asking;
    if (!asking && agent_platform_online()) {
        esp_sntp_config_t config = ESP_NETIF_SNTP_DEFAULT_CONFIG("pool.ntp.org");
        config.wait_for_sync = false;
        config.sync_cb = on_sntp;
        asking = esp_netif_sntp_init(&config) == ESP_OK;
    }
    if (atomic_exchange(&unsaved, false) && board_info.set_clock != NULL) {
        (void)board_info.set_clock((uint32_t)time(NULL)); // The next sync tries again.
    }
}
