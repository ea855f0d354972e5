// What the port's files share.
#pragma once

#include "esp_err.h"
#include "exchange.h"

// wifi.c

typedef struct {
    exchange_network_t network;
    uint32_t generation; // of the network that this is about
    int reason;          // the driver's, for the last disconnection
    char ssid[LIMIT_SSID_BYTES + 1];
    char ip[sizeof "255.255.255.255"];
} wifi_status_t;

// Passes the state of the station to the dial task. Any task may call it.
void wifi_post_status(const wifi_status_t *status);

// Runs a job on the dial task, and waits for it. Only the server's task may call it.
void wifi_on_dial(void (*job)(exchange_t *exchange, void *subject), void *subject);

// startup.c

typedef enum {
    STARTUP_IDLE, // nothing has needed the radio yet
    STARTUP_STARTING,
    STARTUP_RUNNING,
    STARTUP_FAILED,  // until the next boot
    STARTUP_CRASHED, // at earlier boots, so it is left off
} startup_state_t;

void startup_init(const app_port_t *port, void (*wake_dial)(void));

// Starts the radio if it is idle, and perhaps also if it was left off. Any task may call it.
void startup_begin(bool after_crashes);

// Waits for a start to end, and returns whether the radio runs.
bool startup_wait(void);

// For the dial task, at least every second.
startup_state_t startup_poll(void);

// The PEM certificate, once the radio runs.
const char *startup_certificate(void);

// Says why the radio is off, or returns NULL.
const char *startup_fault(void);

// network.c

// Reads the stored network, and returns its generation, which grows with each change. Both texts are empty if none is
// stored.
uint32_t network_load(char ssid[LIMIT_SSID_BYTES + 1], char pass[LIMIT_WIFI_PASS_BYTES + 1]);
bool network_is_stored(void);
bool network_save(const char *ssid, const char *pass);
uint32_t network_generation(void);

// A paused network stays stored and is not joined, until the next save or boot.
void network_pause(bool pause);
bool network_is_paused(void);

// identity.c

// Both are PEM, and stay in place.
typedef struct {
    const char *certificate, *key;
} identity_t;

// Loads the dial's identity, or makes and stores one for this host name.
esp_err_t identity_get(const app_port_t *port, const char *host, identity_t *identity);

// server.c

esp_err_t server_start(const identity_t *identity, uint16_t port);

// Returns how many clients are connected. Any task may call it.
size_t server_connections(void);

// For the dial task: has the replies that are due sent. Returns the milliseconds until the next one is.
uint32_t server_poll(const exchange_t *exchange);

// esp32s3/station.c, linux/station.c

// Joins the stored network, and stays on it. Random numbers are fit for a key from now until station_advertise.
esp_err_t station_start(const char *name);
esp_err_t station_advertise(const char *name);

bool station_scan(void (*found)(void *finder, const char *ssid, int rssi), void *finder);

void station_stay_awake(bool awake);

// Leaves the current network for the one that is now stored.
void station_rejoin(void);
