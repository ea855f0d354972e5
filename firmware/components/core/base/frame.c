#include "frame.h"

#include <string.h>

#include "crc.h"

#define MAGIC_FIRST 0xA5
#define MAGIC_SECOND 0x45
#define MAGIC_BYTES 2

bool frame_begin(frame_writer_t *writer, sink_t sink, uint8_t type, size_t size) {
    if (size > LIMIT_FRAME_PAYLOAD_BYTES) {
        return false;
    }
    const uint8_t header[] = {MAGIC_FIRST, MAGIC_SECOND, LIMIT_PROTO, type, (uint8_t)size, (uint8_t)(size >> 8)};
    writer->sink = sink;
    writer->crc = crc16_update(CRC16_START, header + MAGIC_BYTES, sizeof header - MAGIC_BYTES);
    sink.write(sink.context, header, sizeof header);
    return true;
}

void frame_append(frame_writer_t *writer, const void *bytes, size_t size) {
    if (size > 0) {
        writer->crc = crc16_update(writer->crc, bytes, size);
        writer->sink.write(writer->sink.context, bytes, size);
    }
}

void frame_end(frame_writer_t *writer) {
    const uint8_t trailer[] = {(uint8_t)writer->crc, (uint8_t)(writer->crc >> 8)};
    writer->sink.write(writer->sink.context, trailer, sizeof trailer);
}

bool frame_write(sink_t sink, uint8_t type, const void *payload, size_t size) {
    frame_writer_t writer;
    if (!frame_begin(&writer, sink, type, size)) {
        return false;
    }
    frame_append(&writer, payload, size);
    frame_end(&writer);
    return true;
}

typedef enum { FOUND_NOISE, FOUND_PARTIAL, FOUND_CORRUPT, FOUND_FRAME } found_t;

static size_t read_u16(const uint8_t *bytes) {
    return bytes[0] | (size_t)bytes[1] << 8;
}

// Says what starts at the first of these bytes.
static found_t look_at(const uint8_t *bytes, size_t size, size_t capacity) {
    if (bytes[0] != MAGIC_FIRST || (size > 1 && bytes[1] != MAGIC_SECOND)) {
        return FOUND_NOISE;
    }
    if (size < FRAME_HEADER_BYTES) {
        return FOUND_PARTIAL;
    }
    size_t payload_size = read_u16(bytes + 4);
    if (bytes[2] != LIMIT_PROTO || payload_size + FRAME_OVERHEAD_BYTES > capacity) {
        return FOUND_NOISE;
    }
    if (size < payload_size + FRAME_OVERHEAD_BYTES) {
        return FOUND_PARTIAL;
    }
    size_t end = FRAME_HEADER_BYTES + payload_size;
    uint16_t crc = crc16_update(CRC16_START, bytes + MAGIC_BYTES, end - MAGIC_BYTES);
    return crc == read_u16(bytes + end) ? FOUND_FRAME : FOUND_CORRUPT;
}

// Delivers the held frames. What stays held is the start of a frame, or nothing if that is not to be waited for.
static void hunt(frame_decoder_t *decoder, bool wait, frame_handler_t handler, void *context) {
    size_t at = 0;
    while (at < decoder->held_size) {
        uint8_t *start = decoder->held + at;
        found_t found = look_at(start, decoder->held_size - at, decoder->capacity);
        if (found == FOUND_PARTIAL && wait) {
            break;
        }
        if (found == FOUND_FRAME) {
            size_t size = read_u16(start + 4);
            decoder->frames++;
            handler(context, start[3], start + FRAME_HEADER_BYTES, size);
            at += size + FRAME_OVERHEAD_BYTES;
        } else {
            decoder->corrupt += found == FOUND_CORRUPT;
            decoder->discarded++;
            at++;
        }
    }
    if (at > 0) {
        decoder->held_size -= at;
        memmove(decoder->held, decoder->held + at, decoder->held_size);
    }
}

void frame_decode(frame_decoder_t *decoder, const uint8_t *bytes, size_t size, frame_handler_t handler, void *context) {
    while (size > 0) {
        size_t room = decoder->capacity - decoder->held_size;
        size_t taken = size < room ? size : room;
        memcpy(decoder->held + decoder->held_size, bytes, taken);
        decoder->held_size += taken;
        bytes += taken;
        size -= taken;
        hunt(decoder, true, handler, context);
    }
}

void frame_abandon(frame_decoder_t *decoder, frame_handler_t handler, void *context) {
    hunt(decoder, false, handler, context);
}
