// What the port's files share. Only the agent's task calls these, unless they say otherwise.
#pragma once

#include "runtime/port.h"

#define AGENT_LOG "claw"
#define NATIVE_PATH_BYTES 256

// These fill in their callbacks.
void agent_files_fill(claw_port_t *port);
void agent_http_fill(claw_port_t *port);

// Frees the names that unfinished listings have read ahead, before a handshake or a response takes the heap. Such a
// listing can still go on.
void agent_files_drop_listings(void);

// Closes a connection that was kept for another request, once it is too old to trust.
void agent_http_poll(void);

// What differs between the chip and the linux target. Each has a folder that implements these.

// Fills in the pins, the clock and restart.
void agent_platform_fill(claw_port_t *port);

// Mounts storage. It may take seconds.
void agent_platform_start(void);

// Is called about every second while the agent waits.
void agent_platform_poll(void);

// Gives the path by which the C library knows one of the agent's.
void agent_platform_path(const char *path, char native[NATIVE_PATH_BYTES]);

bool agent_platform_online(void);
bool agent_platform_knows_time(void);

// Fills in all but the stack and whether it is online.
void agent_platform_health(claw_health_t *health);
