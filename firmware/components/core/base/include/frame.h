// The frame codec of docs/contributing/device-link.md.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "contract_limits.h"
#include "sink.h"

#define FRAME_HEADER_BYTES 6
#define FRAME_OVERHEAD_BYTES 8

enum { FRAME_JSON = 1, FRAME_PCM = 2, FRAME_LOG = 4, FRAME_SHOT = 5 };

// Streams one frame to a sink, so that no buffer need hold it.
typedef struct {
    sink_t sink;
    uint16_t crc;
} frame_writer_t;

// Starts a frame whose payload will be exactly size bytes. Writes nothing and returns false if that is too many.
bool frame_begin(frame_writer_t *writer, sink_t sink, uint8_t type, size_t size);
void frame_append(frame_writer_t *writer, const void *bytes, size_t size);
void frame_end(frame_writer_t *writer);

// Writes a whole frame, or returns false as frame_begin does.
bool frame_write(sink_t sink, uint8_t type, const void *payload, size_t size);

// Gets each good frame. It may change the payload, which is gone when it returns, but must not use the decoder.
typedef void (*frame_handler_t)(void *context, uint8_t type, uint8_t *payload, size_t size);

// Start with all zeroes but the buffer. A frame that would not fit in it counts as noise.
typedef struct {
    uint8_t *held;
    size_t capacity;
    size_t held_size;
    uint32_t frames;    // good frames
    uint32_t discarded; // bytes that were in no good frame
    uint32_t corrupt;   // frames with a bad CRC
} frame_decoder_t;

// Decodes the next bytes of a stream. The result does not depend on how the stream is split.
void frame_decode(frame_decoder_t *decoder, const uint8_t *bytes, size_t size, frame_handler_t handler, void *context);

// Gives up on a partial frame, and delivers any whole frames that it had swallowed.
void frame_abandon(frame_decoder_t *decoder, frame_handler_t handler, void *context);
