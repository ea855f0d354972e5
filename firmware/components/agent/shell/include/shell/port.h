// What the shell needs beyond runtime/port.h. Only the agent's task calls these, and each gets context first.
#pragma once

#include "runtime/port.h"
#include "sink.h"

// One raw DEFLATE stream on its way through the codec.
typedef struct {
    void *memory; // the arena, of the size that the port asked for
    // Returns the next bytes of input, or zero at its end.
    size_t (*read)(void *context, void *bytes, size_t capacity);
    void *context;
    sink_t out;
    size_t unused; // set by inflate: how much of the last read lay past the stream's end
} shell_codec_t;

typedef struct {
    // Names each network in reach. Returns false if the radio is busy.
    bool (*scan)(void *context, void (*found)(void *finder, const char *ssid, int rssi), void *finder);
    // Stores a network and starts to join it. An empty name forgets the stored one.
    bool (*join)(void *context, const char *ssid, const char *password);
    // Leaves the stored network until a join or a restart, or goes back to it. Returns false if none is stored.
    bool (*stay_away)(void *context, bool away);
} shell_wifi_t;

typedef struct {
    void *context;
    const shell_wifi_t *wifi; // NULL without a radio

    // Is called often during long work, so that lower tasks can get a turn. It may be NULL.
    void (*yield)(void *context);

    // The arena. On a board it comes out of what the radio and TLS leave, so its size changes. The shell's own
    // pieces of state.h come from there too, so several blocks are out at once, and the dial's task also takes and
    // gives.
    size_t (*arena_room)(void *context);
    void *(*arena_take)(void *context, size_t size); // NULL if that much is not there after all
    void (*arena_give)(void *context, void *bytes);

    // The codec, and how much of the arena each direction needs. Inflate returns CLAW_INVALID for a damaged stream.
    size_t deflate_bytes, inflate_bytes;
    claw_status_t (*deflate)(void *context, shell_codec_t *codec);
    claw_status_t (*inflate)(void *context, shell_codec_t *codec);
} shell_port_t;
