// The exchange's port to ESP-IDF: the station, mDNS, the dial's certificate and the HTTPS server.
#pragma once

#include "app.h"

typedef struct {
    void (*wake_dial)(void);
    void (*log)(const char *format, ...);
} port_wifi_host_t;

// Gets ready; NVS must be up, and the port must stay in place. The radio and the server start once a network is stored
// or a scan is asked for. If that fails, the dial goes on over USB and port_wifi_report says why.
void port_wifi_start(const app_port_t *port, port_wifi_host_t host);

// These four suit any task that may block.

// Stores a network and starts to join it. An empty name forgets the stored one.
bool port_wifi_join(const char *ssid, const char *pass);

// Leaves the stored network until a join or a restart, or goes back to it. Returns false if none is stored.
bool port_wifi_stay_away(bool away);

// Names each network in reach, which takes seconds. Returns false if the radio is busy joining one.
bool port_wifi_scan(void (*found)(void *finder, const char *ssid, int rssi), void *finder);

// Returns how much free heap the network may yet need, which nothing else should take.
size_t port_wifi_reserve(void);

// The rest is for the dial task.

// Call it after app_init.
void port_wifi_attach(app_t *app);

// Call it after app_tick. Returns the milliseconds within which to tick and call it again.
uint32_t port_wifi_deliver(void);

// Logs an AD_WIFI line.
void port_wifi_report(void);
