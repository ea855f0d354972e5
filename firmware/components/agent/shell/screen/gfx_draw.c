// Drawing into an image. Sums of coordinates are taken in 64 bits, since a script may pass any.
#include <string.h>

#include "internal.h"

typedef struct {
    int from, to;
} gfx_run_t;

static gfx_run_t clip_run(int64_t start, int64_t length, int limit) {
    int64_t from = start > 0 ? start : 0;
    int64_t to = start + length < limit ? start + length : limit;
    return from < to ? (gfx_run_t){(int)from, (int)to} : (gfx_run_t){0, 0};
}

static uint8_t *pixel_at(const gfx_image_t *image, int64_t x, int64_t y) {
    return &image->pixels[y * image->width + x];
}

static void fill_clipped(const gfx_image_t *image, int64_t x, int64_t y, int w, int h, uint8_t color) {
    gfx_run_t columns = clip_run(x, w, image->width);
    gfx_run_t rows = clip_run(y, h, image->height);
    for (int row = rows.from; row < rows.to; row++) {
        memset(pixel_at(image, columns.from, row), color, (size_t)(columns.to - columns.from));
    }
}

void gfx_fill(const gfx_image_t *image, int x, int y, int w, int h, uint8_t color) {
    fill_clipped(image, x, y, w, h, color);
}

void gfx_frame(const gfx_image_t *image, int x, int y, int w, int h, uint8_t color) {
    if (w > 0 && h > 0) {
        fill_clipped(image, x, y, w, 1, color);
        fill_clipped(image, x, (int64_t)y + h - 1, w, 1, color);
        fill_clipped(image, x, y, 1, h, color);
        fill_clipped(image, (int64_t)x + w - 1, y, 1, h, color);
    }
}

static void draw_letter(const gfx_image_t *image, int64_t x, int64_t y, uint32_t code, uint8_t ink, int paper) {
    gfx_run_t columns = clip_run(x, GFX_LETTER_W, image->width);
    gfx_run_t rows = clip_run(y, GFX_LETTER_H, image->height);
    for (int row = rows.from; row < rows.to; row++) {
        for (int column = columns.from; column < columns.to; column++) {
            bool inked = (scene_letter_row(code, (int)(row - y)) << (column - x) & 0x80) != 0;
            if (inked || paper != GFX_NONE) {
                *pixel_at(image, column, row) = inked ? ink : (uint8_t)paper;
            }
        }
    }
}

void gfx_text(const gfx_image_t *image, int x, int y, span_t text, uint8_t ink, int paper) {
    for (int64_t left = x; text.size > 0 && left < image->width; left += GFX_LETTER_W) {
        uint32_t code;
        size_t size = utf8_decode(text, &code);
        text = (span_t){text.bytes + size, text.size - size};
        draw_letter(image, left, y, code, ink, paper);
    }
}

void gfx_blit(const gfx_image_t *image, int x, int y, const gfx_image_t *from, int clear, bool flip_x, bool flip_y) {
    gfx_run_t columns = clip_run(x, from->width, image->width);
    gfx_run_t rows = clip_run(y, from->height, image->height);
    for (int row = rows.from; row < rows.to; row++) {
        for (int column = columns.from; column < columns.to; column++) {
            uint8_t color = *pixel_at(from, flip_x ? from->width - 1 - (column - x) : column - x,
                                      flip_y ? from->height - 1 - (row - y) : row - y);
            if (color != clear) {
                *pixel_at(image, column, row) = color;
            }
        }
    }
}
