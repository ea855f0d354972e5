// The radio as the computer on the cable sees it: which network to join, and how that went.
#include <string.h>

#include "internal.h"

static dial_network_t summarize(exchange_network_t network) {
    switch (network) {
    case EXCHANGE_UNSET:
        return DIAL_NETWORK_UNSET;
    case EXCHANGE_JOINED:
        return DIAL_NETWORK_JOINED;
    case EXCHANGE_FAILED:
        return DIAL_NETWORK_FAILED;
    default:
        return DIAL_NETWORK_AWAY;
    }
}

void exchange_network(exchange_t *exchange, exchange_network_t network, const char *ssid, const char *ip) {
    exchange->network = network;
    exchange->changed = true;
    exchange->app->dial.device.network = (uint8_t)summarize(network);
    utf8_copy(exchange->ssid, sizeof exchange->ssid, span_of(ssid));
    utf8_copy(exchange->app->ip, sizeof exchange->app->ip, span_of(ip));
}

void exchange_identify(exchange_t *exchange, const char *certificate) {
    exchange->changed = exchange->changed || certificate != exchange->port.certificate;
    exchange->port.certificate = certificate;
}

const char *exchange_network_name(exchange_network_t network) {
    static const char *const states[] = {
        [EXCHANGE_UNSET] = "unset",   [EXCHANGE_JOINING] = "joining", [EXCHANGE_JOINED] = "joined",
        [EXCHANGE_ABSENT] = "absent", [EXCHANGE_REFUSED] = "refused", [EXCHANGE_UNSAVED] = "unsaved",
        [EXCHANGE_LEFT] = "left",     [EXCHANGE_FAILED] = "failed"};
    return states[network];
}

static bool copy_whole(char *out, size_t capacity, span_t text) {
    utf8_copy(out, capacity, text);
    return strlen(out) == text.size;
}

bool network_choose(exchange_t *exchange, const message_t *message) {
    char ssid[LIMIT_SSID_BYTES + 1];
    char pass[LIMIT_WIFI_PASS_BYTES + 1];
    if (!copy_whole(ssid, sizeof ssid, message->ssid) || !copy_whole(pass, sizeof pass, message->pass)) {
        return false;
    }
    exchange_network_t next = ssid[0] != '\0' ? EXCHANGE_JOINING : EXCHANGE_UNSET;
    exchange->asked = (uint32_t)message->n;
    exchange_network(exchange, exchange->port.join(exchange->port.context, ssid, pass) ? next : EXCHANGE_UNSAVED, ssid,
                     "");
    return true;
}

static void compose_network(json_writer_t *json, const app_t *app, const void *subject) {
    const exchange_t *exchange = subject;
    json_put_number(json, "n", exchange->asked);
    json_put_string(json, "state", exchange_network_name(exchange->network));
    json_put_string(json, "ssid", exchange->ssid);
    json_put_string(json, "ip", app->ip);
    json_put_number(json, "port", exchange->port.tcp_port);
    json_put_string(json, "cert", exchange->port.certificate);
}

void network_report(exchange_t *exchange) {
    app_t *app = exchange->app;
    if (app_is_linked(app) && (exchange->changed || exchange->greetings != app->greetings)) {
        exchange->changed = false;
        exchange->greetings = app->greetings;
        send_message(app, "wifi.state", compose_network, exchange);
    }
}
