// DEFLATE on zlib, whose memory all comes from the arena. The compressor in the chip's ROM would need more than a
// board has free.
#include "internal.h"
#include "zlib.h"

#define PIECE_BYTES 256

// A small window costs some compression. Any file may have been made with the largest, so inflating needs that.
#define DEFLATE_WINDOW_BITS 12
#define DEFLATE_MEMORY_LEVEL 4

// These are zconf.h's formulas. The rest is the stream's state.
#define STATE_BYTES ((size_t)8 * 1024)
#define DEFLATE_BYTES ((1u << (DEFLATE_WINDOW_BITS + 2)) + (1u << (DEFLATE_MEMORY_LEVEL + 9)) + STATE_BYTES)
#define INFLATE_BYTES ((1u << MAX_WBITS) + STATE_BYTES)

typedef struct {
    char *next;
    size_t left;
} pool_t;

static void *take_memory(void *context, uInt count, uInt size) {
    pool_t *pool = context;
    size_t bytes = ((size_t)count * size + 7) & ~(size_t)7;
    if (bytes > pool->left) {
        return NULL;
    }
    pool->left -= bytes;
    pool->next += bytes;
    return pool->next - bytes;
}

// The arena is given back whole, so no stream needs ending either.
static void keep_memory(void *context, void *bytes) {
}

static int pump(shell_codec_t *codec, z_stream *stream, int (*step)(z_stream *stream, int flush)) {
    Bytef in[PIECE_BYTES];
    Bytef out[PIECE_BYTES];
    bool ended = false;
    int result = Z_OK;
    // Inflating that is told to finish reports a full buffer as an error, which it is only once nothing comes out.
    while (result == Z_OK || (result == Z_BUF_ERROR && stream->avail_out == 0)) {
        if (stream->avail_in == 0 && !ended) {
            stream->next_in = in;
            stream->avail_in = (uInt)codec->read(codec->context, in, sizeof in);
            ended = stream->avail_in == 0;
        }
        stream->next_out = out;
        stream->avail_out = sizeof out;
        result = step(stream, ended ? Z_FINISH : Z_NO_FLUSH);
        codec->out.write(codec->out.context, out, sizeof out - stream->avail_out);
    }
    codec->unused = stream->avail_in;
    return result;
}

static claw_status_t run_deflate(void *context, shell_codec_t *codec) {
    z_stream stream = {.zalloc = take_memory, .zfree = keep_memory, .opaque = &(pool_t){codec->memory, DEFLATE_BYTES}};
    int result = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, -DEFLATE_WINDOW_BITS, DEFLATE_MEMORY_LEVEL,
                              Z_DEFAULT_STRATEGY);
    return result == Z_OK && pump(codec, &stream, deflate) == Z_STREAM_END ? CLAW_OK : CLAW_FAILED;
}

static claw_status_t run_inflate(void *context, shell_codec_t *codec) {
    z_stream stream = {.zalloc = take_memory, .zfree = keep_memory, .opaque = &(pool_t){codec->memory, INFLATE_BYTES}};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) {
        return CLAW_FAILED;
    }
    return pump(codec, &stream, inflate) == Z_STREAM_END ? CLAW_OK : CLAW_INVALID;
}

void shell_codec_fill(shell_port_t *port) {
    port->deflate_bytes = DEFLATE_BYTES;
    port->inflate_bytes = INFLATE_BYTES;
    port->deflate = run_deflate;
    port->inflate = run_inflate;
}
