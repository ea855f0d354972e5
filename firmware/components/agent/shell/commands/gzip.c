// The gzip format of RFC 1952 around the port's DEFLATE, which works in the arena. Data streams through.
#include <string.h>

#include "commands.h"
#include "shell/arena.h"

#define SUFFIX ".gz"
#define MAGIC 0x088B1Fu // with the method, read from the low byte up

enum { HAS_HEADER_CRC = 2, HAS_EXTRA = 4, HAS_NAME = 8, HAS_COMMENT = 16, HAS_RESERVED = 0xE0 };

typedef struct {
    shell_options_t options;
    bool restoring;
    void *memory;
    sink_t out;
    shell_reader_t *reader;
    shell_tally_t tally; // of the plain bytes
} packer_t;

static size_t feed_codec(void *context, void *bytes, size_t capacity) {
    packer_t *packer = context;
    span_t piece = shell_next_bytes(packer->reader, capacity);
    memcpy(bytes, piece.bytes, piece.size);
    if (!packer->restoring) {
        shell_tally_write(&packer->tally, piece.bytes, piece.size);
    }
    return piece.size;
}

static void put_little(sink_t out, uint32_t value, int size) {
    for (int i = 0; i < size; i++) {
        sink_print(out, "%c", (int)(value >> 8 * i & 0xFF));
    }
}

// What is past the end reads as ones, and the reader has then ended.
static uint32_t read_little(shell_reader_t *reader, int size) {
    uint32_t value = 0;
    for (int i = 0; i < size; i++) {
        value |= (uint32_t)(uint8_t)shell_next_byte(reader) << 8 * i;
    }
    return value;
}

static const char *compress(packer_t *packer) {
    const shell_port_t *port = &packer->reader->call->shell->port;
    shell_codec_t codec = {packer->memory, feed_codec, packer, packer->out, 0};
    packer->tally = (shell_tally_t){0};
    put_little(packer->out, MAGIC, 4);
    sink_put(packer->out, (span_t){"\0\0\0\0\0\3", 6}); // no time, no hint, made on Unix
    claw_status_t status = port->deflate(port->context, &codec);
    put_little(packer->out, packer->tally.crc, 4);
    put_little(packer->out, packer->tally.size, 4);
    return status == CLAW_OK ? NULL : "could not be compressed";
}

static bool skip_header(shell_reader_t *reader) {
    if (read_little(reader, 3) != MAGIC) {
        return false;
    }
    uint32_t flags = read_little(reader, 1);
    read_little(reader, 4);
    read_little(reader, 2);
    for (uint32_t extra = flags & HAS_EXTRA ? read_little(reader, 2) : 0; extra > 0; extra--) {
        shell_next_byte(reader);
    }
    for (uint32_t text = HAS_NAME; text <= HAS_COMMENT; text <<= 1) {
        while ((flags & text) != 0 && shell_next_byte(reader) > 0) {
        }
    }
    read_little(reader, flags & HAS_HEADER_CRC ? 2 : 0);
    return (flags & HAS_RESERVED) == 0;
}

// A file may be several streams, one after another.
static const char *restore(packer_t *packer) {
    shell_reader_t *reader = packer->reader;
    const shell_port_t *port = &reader->call->shell->port;
    for (bool first = true;; first = false) {
        if (!skip_header(reader)) {
            return first ? "is not in gzip format" : "has something after its end";
        }
        packer->tally = (shell_tally_t){.sink = packer->out};
        shell_codec_t codec = {packer->memory, feed_codec, packer, {shell_tally_write, &packer->tally}, 0};
        claw_status_t status = port->inflate(port->context, &codec);
        reader->at -= status == CLAW_OK ? codec.unused : 0;
        if (status != CLAW_OK || read_little(reader, 4) != packer->tally.crc ||
            read_little(reader, 4) != packer->tally.size || reader->ended) {
            return reader->ended ? "is cut short" : "is damaged";
        }
        if (shell_next_byte(reader) < 0) {
            return NULL;
        }
        reader->at--;
    }
}

static void pack_input(shell_reader_t *reader, void *context) {
    packer_t *packer = context;
    packer->reader = reader;
    const char *fault = packer->restoring ? restore(packer) : compress(packer);
    reader->failed = fault != NULL;
    if (fault != NULL && !shell_interrupted(reader->call)) {
        shell_fail(reader->call, "%s %s", strcmp(reader->name, "-") == 0 ? "the input" : reader->name, fault);
    }
}

static bool name_result(shell_call_t *call, const packer_t *packer, const char *from, char to[CLAW_PATH_BYTES]) {
    claw_entry_t entry;
    size_t stem = strlen(from) - strlen(SUFFIX);
    if ((strcmp(from + stem, SUFFIX) == 0) != packer->restoring) {
        shell_fail(call, "%s %s in " SUFFIX ". Use -c and name the result with >.", from,
                   packer->restoring ? "does not end" : "already ends");
        return false;
    }
    if (!text_format(to, CLAW_PATH_BYTES, "%.*s%s", (int)(packer->restoring ? stem : strlen(from)), from,
                     packer->restoring ? "" : SUFFIX)) {
        shell_fail(call, "a path has %d bytes at most", CLAW_PATH_BYTES - 1);
        return false;
    }
    if (!shell_has(&packer->options, 'f') && claw_stat(call->claw, to, &entry) == CLAW_OK) {
        shell_fail(call, "%s exists already. Use -f to replace it.", to);
        return false;
    }
    return true;
}

__attribute__((noinline)) static bool pack_file(shell_call_t *call, packer_t *packer, const char *from,
                                                const char *to) {
    claw_change_t change;
    shell_reader_t reader;
    if (!shell_went(call, claw_user_change(call->claw, &change, span_of(to), false, shell_why(call)))) {
        return false;
    }
    packer_t to_file = *packer;
    to_file.out = claw_writer_sink(&change.writer);
    bool opened = shell_reader_open(call, &reader, from);
    if (opened) {
        pack_input(&reader, &to_file);
    }
    return shell_settle(call, &change, opened && shell_reader_close(&reader));
}

static int pack_files(shell_call_t *call, packer_t *packer) {
    char from[CLAW_PATH_BYTES];
    char to[CLAW_PATH_BYTES];
    bool all = true;
    for (int i = 1; i < call->argc; i++) {
        all = shell_path(call, call->argv[i], from) && name_result(call, packer, from, to) &&
              pack_file(call, packer, from, to) &&
              (shell_has(&packer->options, 'k') ||
               shell_went(call, claw_user_remove(call->claw, span_of(from), shell_why(call)))) &&
              all;
    }
    return all ? SHELL_OK : SHELL_FAILED;
}

int shell_gzip(shell_call_t *call) {
    packer_t packer = {.out = call->out};
    shell_lease_t lease;
    if (!shell_options(call, "cdfk", 0, &packer.options)) {
        return SHELL_MISUSED;
    }
    packer.restoring = shell_has(&packer.options, 'd') || strcmp(call->argv[0], "gunzip") == 0;
    bool streams = call->argc == 1 || shell_has(&packer.options, 'c');
    if (streams && call->on_screen && !packer.restoring) {
        return shell_fail(call, "compressed bytes are not for the screen. Send them to a file with >.");
    }
    size_t needed = packer.restoring ? call->shell->port.inflate_bytes : call->shell->port.deflate_bytes;
    if (!shell_lease(call, call->argv[0], needed, needed, &lease)) {
        return SHELL_FAILED;
    }
    packer.memory = lease.bytes;
    int status = streams ? shell_each_input(call, pack_input, &packer) : pack_files(call, &packer);
    shell_release(call->shell);
    return status;
}
