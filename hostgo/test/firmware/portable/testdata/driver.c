// Runs the portable firmware for the tests in the folder above, with a clock that moves only when told to.
//
// Requests and replies are records: a tag byte, a 32-bit size and that many bytes. Numbers are little-endian. Each
// request is answered by any number of records and then one with the tag zero.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app.h"
#include "frame.h"
#include "json_reader.h"

#define SHOT_WIDTH 120
#define SHOT_HEIGHT 100

static app_t app;
static bool panel_broken;
static uint32_t now;
static uint8_t largest_frame[LIMIT_FRAME_PAYLOAD_BYTES + FRAME_OVERHEAD_BYTES];
static frame_decoder_t decoder = {.held = largest_frame, .capacity = sizeof largest_frame};
static json_reader_t reader;

static void reply(int tag, const void *bytes, size_t size) {
    uint32_t size32 = (uint32_t)size;
    putchar(tag);
    fwrite(&size32, sizeof size32, 1, stdout);
    if (size > 0) {
        fwrite(bytes, 1, size, stdout);
    }
}

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "driver: expected %s\n", what);
        abort();
    }
}

// NOLINTBEGIN(misc-unused-parameters): the firmware fixes the signatures of these callbacks.

static void on_send(void *context, const void *bytes, size_t size) {
    reply('>', bytes, size);
}

// Reads a scene as a renderer would.
static bool on_present(void *context, const scene_t *scene) {
    require(scene->count <= SCENE_NODES && scene->text_size <= SCENE_TEXT_BYTES, "a scene within its buffers");
    for (size_t i = 0; i < scene->count; i++) {
        require(strlen(scene_text(scene, &scene->nodes[i])) < SCENE_TEXT_BYTES, "a node's text to end");
    }
    return !panel_broken;
}

// Each pixel is its own number, and one strip is larger than a frame.
static void on_shoot(void *context, sink_t pixels) {
    static uint16_t strip[SHOT_WIDTH * SHOT_HEIGHT / 2];
    for (uint16_t pixel = 0; pixel < SHOT_WIDTH * SHOT_HEIGHT;) {
        for (size_t i = 0; i < sizeof strip / sizeof *strip; i++) {
            strip[i] = pixel++;
        }
        pixels.write(pixels.context, strip, sizeof strip);
    }
}

static app_display_t on_measure(void *context) {
    return (app_display_t){SHOT_WIDTH, SHOT_HEIGHT, .updates = 1, .pixels = 2, .pool = 4, .pool_peak = 3};
}

static void on_light(void *context, uint8_t percent) {
    require(percent <= 100, "a brightness in percent");
}

static void on_cue(void *context, app_cue_t cue) {
}

static void on_listen(void *context, bool on) {
}

static size_t on_load(void *context, const char *key, void *value, size_t capacity) {
    return 0;
}

static bool on_save(void *context, const char *key, const void *value, size_t size) {
    return true;
}

static const app_port_t port = {
    .version = "test",
    .hardware = "driver",
    .mac = "02:00:00:00:00:01",
    .send = on_send,
    .present = on_present,
    .shoot = on_shoot,
    .measure = on_measure,
    .light = on_light,
    .cue = on_cue,
    .listen = on_listen,
    .load = on_load,
    .save = on_save,
};

static void on_frame(void *context, uint8_t type, uint8_t *payload, size_t size) {
    reply('t', &type, 1);
    reply('p', payload, size);
}

// NOLINTEND(misc-unused-parameters)

// A token's tag is its kind, with the top bit set if another piece follows.
static void report_tokens(void) {
    for (json_token_t token = json_next(&reader); token.kind != JSON_MORE; token = json_next(&reader)) {
        reply((int)token.kind | (token.partial ? 0x80 : 0), token.text.bytes, token.text.size);
        if (token.kind == JSON_DONE || token.kind == JSON_ERROR) {
            break;
        }
    }
}

static void serve(int tag, const uint8_t *bytes, size_t size) {
    switch (tag) {
    case 'C':
        memcpy(&now, bytes, sizeof now);
        break;
    case 'I':
        app_init(&app, &port, now);
        break;
    case 'P':
        panel_broken = bytes[0];
        break;
    case 'R':
        app_receive(&app, bytes, size, now);
        app_tick(&app, now);
        break;
    case 'A':
        app_audio(&app, (const int16_t *)bytes, size / sizeof(int16_t));
        break;
    case 'E': // The first byte is the frame's type.
        frame_write((sink_t){.write = on_send}, bytes[0], bytes + 1, size - 1);
        break;
    case 'D':
        frame_decode(&decoder, bytes, size, on_frame, NULL);
        break;
    case 'Q':
        frame_abandon(&decoder, on_frame, NULL);
        break;
    case 'd': // Ends a stream with its counts.
        reply('n', (uint32_t[]){decoder.frames, decoder.discarded, decoder.corrupt}, 3 * sizeof(uint32_t));
        decoder = (frame_decoder_t){.held = largest_frame, .capacity = sizeof largest_frame};
        break;
    case 'J':
        json_feed(&reader, (span_t){(const char *)bytes, size});
        report_tokens();
        break;
    case 'j': // Ends a document.
        json_finish(&reader);
        report_tokens();
        memset(&reader, 0, sizeof reader);
        break;
    default:
        require(false, "a known request");
    }
}

int main(void) {
    app_init(&app, &port, now);
    for (int tag = getchar(); tag != EOF; tag = getchar()) {
        uint32_t size;
        require(fread(&size, sizeof size, 1, stdin) == 1, "a size");
        // A block of exactly this size lets the sanitizer see a read past the input, or after its time.
        uint8_t *bytes = malloc(size);
        require(fread(bytes, 1, size, stdin) == size, "a whole request");
        serve(tag, bytes, size);
        free(bytes);
        reply(0, NULL, 0);
        fflush(stdout);
    }
    return 0;
}
