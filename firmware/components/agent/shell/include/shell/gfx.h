// Pictures: drawing into a bitmap of palette indexes, and putting one on the glass. All of it is for the agent's task.
#pragma once

#include "shell/command.h"

// The largest picture, which is the whole compact panel. A smaller one is enlarged by a whole factor.
#define GFX_WIDTH 240
#define GFX_HEIGHT 135

// The size of a letter.
#define GFX_LETTER_W 6
#define GFX_LETTER_H 8

// In place of a colour: nothing is painted, or no colour is left out.
#define GFX_NONE (-1)

// Any width * height bytes are an image, a row at a time from the top.
typedef struct {
    uint8_t *pixels;
    int width, height;
} gfx_image_t;

// Drawing takes any coordinates and sizes, and leaves out what falls outside the image.

void gfx_fill(const gfx_image_t *image, int x, int y, int w, int h, uint8_t color);
void gfx_frame(const gfx_image_t *image, int x, int y, int w, int h, uint8_t color);

// Draws one line of text from its top left corner. What is not ASCII shows as a box. paper may be GFX_NONE.
void gfx_text(const gfx_image_t *image, int x, int y, span_t text, uint8_t ink, int paper);

// Copies one image onto another, but for the pixels of the colour clear, which may be GFX_NONE.
void gfx_blit(const gfx_image_t *image, int x, int y, const gfx_image_t *from, int clear, bool flip_x, bool flip_y);

typedef struct {
    gfx_image_t image;
    uint16_t palette[256]; // RGB565; it starts as xterm's 256 colours
} gfx_t;

// Returns how much of the arena a picture needs, or zero if there can be none of that size.
size_t gfx_bytes(int width, int height);

// Makes a black picture in gfx_bytes of memory, aligned for any type, and gives it the glass. Returns NULL after saying
// why to err. The memory must stay in place until gfx_close.
gfx_t *gfx_open(shell_call_t *call, void *memory, int width, int height);

void gfx_set_color(gfx_t *gfx, uint8_t index, uint32_t rgb);

// Shows what has been drawn, and waits for the next frame, of at most 30 a second. While a card has the glass, nothing
// is shown. Returns false once interrupted, or once the person has sent the picture away with a tap, a button or a key.
bool gfx_show(shell_call_t *call);

// Gives the glass back, and returns when nothing reads the memory any more. With no picture open it does nothing.
void gfx_close(shell_call_t *call);
