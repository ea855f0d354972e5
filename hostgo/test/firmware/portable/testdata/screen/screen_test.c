// Gives the terminal emulator random bytes and the drawing functions extreme numbers. It exits with 1 at a fault.
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shell/gfx.h"
#include "shell/vt.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

static uint32_t seed = 1;

static uint32_t pick(size_t count) {
    seed = seed * 1664525u + 1013904223u;
    return (uint32_t)((seed >> 8) % count);
}

static void require(bool holds, const char *what, int step) {
    if (!holds) {
        (void)fprintf(stderr, "%s, at step %d\n", what, step);
        exit(1);
    }
}

static void write_noise(vt_t *vt) {
    static const char *const parameters[] = {"",      "",      "1",   "2",     "7",    "3;9",
                                             "16;40", "99999", "?25", "?1049", "38;5", "48;2;9"};
    static const char finals[] = "@ABCDGHJKLMPXdfhlmrsu";
    static const char *const texts[] = {
        "\n", "\r", "\b", "\t", "\033M", "\0337", "\0338", "\xC3\xA9", "a few words to fill a row"};
    char sequence[16];
    (void)snprintf(sequence, sizeof sequence, "\033[%s%c", parameters[pick(COUNT_OF(parameters))],
                   finals[pick(strlen(finals))]);
    const char *bytes = pick(2) == 0 ? sequence : texts[pick(COUNT_OF(texts))];
    vt_write(vt, bytes, strlen(bytes));
    if (pick(20) == 0) {
        vt_write(vt, &(uint8_t){(uint8_t)pick(256)}, 1);
    }
}

// A board redraws only the rows that are reported, so any other change would stay off its panel.
static void check_that_every_change_is_reported(void) {
    static vt_t vt, before;
    vt_reset(&vt);
    vt_publish(&vt);
    for (int step = 0; step < 5000; step++) {
        before = vt;
        write_noise(&vt);
        vt_publish(&vt);
        for (int i = 0; i < VT_ROWS * VT_COLUMNS; i++) {
            bool same = memcmp(&vt.cells[i], &before.cells[i], sizeof vt.cells[i]) == 0 &&
                        (i == vt.surface.caret) == (i == before.surface.caret);
            int y = i / VT_COLUMNS * SCENE_CELL_H;
            bool reported = vt.surface.revision == before.surface.revision + 1 && y >= vt.surface.changed_from &&
                            y + SCENE_CELL_H <= vt.surface.changed_to;
            require(same || reported, "a changed cell was not reported", step);
        }
    }
}

static int any_number(void) {
    static const int numbers[] = {INT_MIN, INT_MIN + 3, -7, -1, 0, 1, 3, 8, 9, INT_MAX - 3, INT_MAX};
    return numbers[pick(COUNT_OF(numbers))];
}

static void check_that_drawing_is_clipped(void) {
    static uint8_t pixels[9 * 8], sprite[3 * 2] = {1, 2, 3, 4, 0, 6};
    const gfx_image_t image = {pixels, 9, 8}, from = {sprite, 3, 2};
    for (int step = 0; step < 5000; step++) {
        int x = any_number(), y = any_number(), w = any_number(), h = any_number();
        memset(pixels, 0, sizeof pixels);
        gfx_fill(&image, x, y, w, h, 1);
        for (int i = 0; i < 9 * 8; i++) {
            bool inside = i % 9 >= x && i % 9 < (int64_t)x + w && i / 9 >= y && i / 9 < (int64_t)y + h;
            require(pixels[i] == inside, "a fill is wrong", step);
        }
        gfx_frame(&image, x, y, w, h, 2);
        gfx_text(&image, x, y, span_of("a\xFF\n"), 3, 4);
        gfx_blit(&image, x, y, &from, 0, pick(2) == 0, pick(2) == 0);
    }
    memset(pixels, 9, sizeof pixels);
    gfx_blit(&image, -1, 0, &from, 0, true, true);
    require(memcmp(pixels, "\x09\x04\x09", 3) == 0 && memcmp(pixels + 9, "\x02\x01\x09", 3) == 0, "a blit is wrong", 0);
}

int main(void) {
    check_that_every_change_is_reported();
    check_that_drawing_is_clipped();
    return 0;
}
