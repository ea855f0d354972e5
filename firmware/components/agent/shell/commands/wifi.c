#include <string.h>

#include "commands.h"

#define SHORTEST_PASSWORD 8
#define JOINING "Joining. `wifi status` says when it is online.\n"

static int print_network(shell_call_t *call) {
    claw_health_t health = {0};
    call->claw->port.health(call->claw->port.context, &health);
    sink_print(call->out, "%s", health.online ? "online" : "offline");
    if (health.rssi != 0) {
        sink_print(call->out, ", signal %d dBm", health.rssi);
    }
    sink_print(call->out, "\n");
    return SHELL_OK;
}

static void print_found(void *finder, const char *ssid, int rssi) {
    shell_call_t *call = finder;
    sink_print(call->out, "%4d dBm  ", rssi);
    shell_put_name(call->out, ssid);
    sink_print(call->out, "\n");
}

static int join_network(shell_call_t *call, const char *ssid, const char *password) {
    const shell_port_t *port = &call->shell->port;
    size_t size = strlen(password);
    if (!shell_check_typed(call)) {
        return SHELL_FAILED;
    }
    if (strlen(ssid) > LIMIT_SSID_BYTES || size > LIMIT_WIFI_PASS_BYTES || (size > 0 && size < SHORTEST_PASSWORD)) {
        return shell_fail(call, "a name has up to %d bytes, and a password %d to %d", LIMIT_SSID_BYTES,
                          SHORTEST_PASSWORD, LIMIT_WIFI_PASS_BYTES);
    }
    if (!port->wifi->join(port->context, ssid, password)) {
        return shell_fail(call, "the change could not be stored");
    }
    sink_print(call->out, "%s", ssid[0] != '\0' ? JOINING : "");
    return SHELL_OK;
}

static int stay_away(shell_call_t *call, bool away) {
    const shell_port_t *port = &call->shell->port;
    if (!shell_check_typed(call)) {
        return SHELL_FAILED;
    }
    if (!port->wifi->stay_away(port->context, away)) {
        return shell_fail(call, "no network is stored. Use wifi connect NAME [PASSWORD].");
    }
    sink_print(call->out, "%s", away ? "Offline until `wifi connect` or a restart.\n" : JOINING);
    return SHELL_OK;
}

int shell_wifi(shell_call_t *call) {
    const shell_port_t *port = &call->shell->port;
    span_t verb = span_of(call->argc > 1 ? call->argv[1] : "status");
    bool connects = span_is(verb, "connect") && (call->argc == 3 || call->argc == 4) && call->argv[2][0] != '\0';
    if (!connects && (call->argc > 2 || !span_is_among(verb, "status, scan, connect, disconnect, forget"))) {
        return shell_usage(call);
    }
    if (span_is(verb, "status")) {
        return print_network(call);
    }
    if (port->wifi == NULL) {
        return shell_fail(call, "this dial has no radio to manage");
    }
    if (span_is(verb, "scan")) {
        return port->wifi->scan(port->context, print_found, call) ? SHELL_OK
                                                                  : shell_fail(call, "the radio is busy. Try again.");
    }
    if (!connects && !span_is(verb, "forget")) {
        return stay_away(call, span_is(verb, "disconnect"));
    }
    return join_network(call, connects ? call->argv[2] : "", call->argc > 3 ? call->argv[3] : "");
}
