// plasma, testgfx and termbench.
#include "internal.h"
#include "runtime/state.h"
#include "shell/arena.h"

#define MOST_COUNT 100000
#define PICTURE_SECONDS 60
#define BENCH_FRAMES 100

typedef void (*painter_t)(gfx_t *gfx, int frame);

// Returns the one argument, or a number in its place, or zero if it is not valid.
static uint32_t read_count(const shell_call_t *call, int64_t otherwise) {
    int64_t count = otherwise;
    bool valid = call->argc == 1 || (call->argc == 2 && span_to_number(span_of(call->argv[1]), &count));
    return valid && count >= 1 && count <= MOST_COUNT ? (uint32_t)count : 0;
}

static uint32_t millis_of(const shell_call_t *call) {
    return call->claw->port.millis(call->claw->port.context);
}

// Paints frames until a key or the time is up. Where memory is short, the picture has half the width and height.
static int animate(shell_call_t *call, const char *name, painter_t paint) {
    uint32_t ms = read_count(call, PICTURE_SECONDS) * 1000;
    shell_lease_t lease;
    size_t whole = gfx_bytes(GFX_WIDTH, GFX_HEIGHT);
    if (ms == 0) {
        return shell_usage(call);
    }
    if (!shell_lease(call, name, gfx_bytes(GFX_WIDTH / 2, GFX_HEIGHT / 2), whole, &lease)) {
        return SHELL_FAILED;
    }
    int divisor = lease.size < whole ? 2 : 1;
    gfx_t *gfx = gfx_open(call, lease.bytes, GFX_WIDTH / divisor, GFX_HEIGHT / divisor);
    uint32_t began = millis_of(call);
    for (int frame = 0; gfx != NULL; frame++) {
        paint(gfx, frame);
        if (!gfx_show(call) || shell_key(call, 0) >= 0 || millis_of(call) - began >= ms) {
            gfx_close(call);
            break;
        }
    }
    shell_release(call->shell);
    return gfx != NULL ? SHELL_OK : SHELL_FAILED;
}

// Returns a wave from 0 to 255 with a period of 256, made of two parabolas.
static int wave(int phase) {
    int half = phase & 127;
    int height = half * (128 - half) * 127 / 4096;
    return (phase & 128) != 0 ? 128 - height : 128 + height;
}

static void paint_plasma(gfx_t *gfx, int frame) {
    for (int i = 0; i <= UINT8_MAX; i++) {
        int phase = i + frame;
        gfx_set_color(gfx, (uint8_t)i,
                      (uint32_t)(wave(phase) << 16 | wave(phase + 70) * 3 / 4 << 8 | wave(phase + 150)));
    }
    int step = GFX_WIDTH / gfx->image.width;
    uint8_t *pixel = gfx->image.pixels;
    for (int y = 0; y < gfx->image.height * step; y += step) {
        int bend = wave(y * 2 + frame) / 3;
        for (int x = 0; x < gfx->image.width * step; x += step) {
            int ripple = wave(y * 2 + wave(x + frame * 2) / 2);
            *pixel++ = (uint8_t)((wave(x + bend + frame * 2) + ripple + wave(x + y + frame * 3)) / 2);
        }
    }
}

static int run_plasma(shell_call_t *call) {
    return animate(call, "plasma", paint_plasma);
}

// Returns a place that goes to and fro between zero and most.
static int bounce(int travelled, int most) {
    int at = travelled % (2 * most);
    return at < most ? at : 2 * most - at;
}

// The frame shows a panel's offset, the named colours a swapped channel, and the arrow a mirrored axis.
static void paint_test_card(gfx_t *gfx, int frame) {
    static const struct {
        const char *name;
        uint8_t color;
    } channels[] = {{" red ", 196}, {"green", 46}, {"blue ", 21}};
    const gfx_image_t *image = &gfx->image;
    int w = image->width;
    int band = image->height / 8;
    gfx_fill(image, 0, 0, w, image->height, 0);
    gfx_text(image, 4, band / 2 - 3, span_of("testgfx"), 15, GFX_NONE);
    for (int x = 0; x < w; x++) {
        gfx_fill(image, x, band, 1, band, (uint8_t)(x * 16 / w));
        gfx_fill(image, x, 2 * band, 1, band, (uint8_t)(232 + x * 24 / w));
        for (int row = 0; row < 6; row++) {
            gfx_fill(image, x, 3 * band + row * band / 3, 1, band / 3 + 1, (uint8_t)(16 + row * 36 + x * 36 / w));
        }
    }
    for (int i = 0; i < 3; i++) {
        gfx_fill(image, i * w / 3, 5 * band, w / 3, band + 2, channels[i].color);
        gfx_text(image, i * w / 3 + w / 6 - 15, 5 * band + band / 2 - 3, span_of(channels[i].name), i == 1 ? 0 : 15,
                 GFX_NONE);
    }
    uint8_t pixels[3 * GFX_LETTER_W * GFX_LETTER_H];
    gfx_image_t arrow = {pixels, 3 * GFX_LETTER_W, GFX_LETTER_H};
    gfx_text(&arrow, 0, 0, span_of("==>"), 11, 0);
    int most = w - arrow.width;
    gfx_blit(image, bounce(frame * 2, most), 7 * band - 1, &arrow, 0, frame * 2 % (2 * most) >= most, false);
    gfx_frame(image, 0, 0, w, image->height, 15);
}

static int run_testgfx(shell_call_t *call) {
    return animate(call, "testgfx", paint_test_card);
}

// Fills the screen but for its last column, where a terminal might wrap, and returns how many letters that took.
static uint32_t write_bench_frame(shell_call_t *call, shell_size_t size, uint32_t frame) {
    for (uint32_t row = 0; row < size.rows; row++) {
        sink_print(call->out, "\x1b[%u;1H\x1b[3%um", (unsigned)row + 1, (unsigned)(1 + (row + frame) % 7));
        for (uint32_t column = 0; column + 1 < size.columns;) {
            char letters[32];
            size_t count = 0;
            for (; count < sizeof letters && column + 1 < size.columns; count++, column++) {
                letters[count] = (char)('!' + (row + column + frame) % ('~' - ' '));
            }
            sink_put(call->out, (span_t){letters, count});
        }
    }
    return size.rows * (size.columns - 1u);
}

static int run_termbench(shell_call_t *call) {
    uint32_t wanted = read_count(call, BENCH_FRAMES);
    if (wanted == 0) {
        return shell_usage(call);
    }
    shell_size_t size = shell_size(call);
    uint32_t began = millis_of(call);
    uint32_t frames = 0;
    uint64_t letters = 0;
    sink_print(call->out, "\x1b[?25l\x1b[2J");
    while (frames < wanted && !shell_interrupted(call)) {
        letters += write_bench_frame(call, size, frames++);
    }
    uint32_t spent = millis_of(call) - began;
    sink_print(call->out, "\x1b[m\x1b[2J\x1b[H\x1b[?25h%u frames of %u x %u in %u ms\n%u letters a second\n",
               (unsigned)frames, size.columns, size.rows, (unsigned)spent,
               (unsigned)(letters * 1000 / (spent > 0 ? spent : 1)));
    return SHELL_OK;
}

const shell_command_t screen_commands[] = {
    {"plasma", "[SECONDS]", "Shows moving colours on the device.", run_plasma, false},
    {"termbench", "[FRAMES]", "Measures how fast the terminal takes text.", run_termbench, true},
    {"testgfx", "[SECONDS]", "Shows a test card on the device.", run_testgfx, false},
    {0},
};
