// What the shell needs beyond claw/port.h. Only the agent's task calls these, and each gets context first.
#pragma once

#include "claw/port.h"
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

// A radio. Each call returns false after saying why.
typedef struct {
    bool (*scan)(void *context, sink_t out, sink_t why); // writes a line for each network
    bool (*connect)(void *context, const char *ssid, const char *password, sink_t why); // and remembers it
    bool (*disconnect)(void *context, bool forget, sink_t why);
} shell_wifi_t;

typedef struct {
    void *context;
    const shell_wifi_t *wifi; // NULL without a radio

    // The arena. On a board it comes out of what the radio and TLS leave, so its size changes.
    size_t (*arena_room)(void *context);
    void *(*arena_take)(void *context, size_t size); // NULL if that much is not there after all
    void (*arena_give)(void *context, void *bytes);

    // The codec, and how much of the arena each direction needs. Inflate returns CLAW_INVALID for a damaged stream.
    size_t deflate_bytes, inflate_bytes;
    claw_status_t (*deflate)(void *context, shell_codec_t *codec);
    claw_status_t (*inflate)(void *context, shell_codec_t *codec);
} shell_port_t;
