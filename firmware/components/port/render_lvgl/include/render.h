// Draws scenes on a panel with LVGL. There is no framebuffer: what changed is drawn in strips, each of which is sent
// while the next is drawn. Call everything from the app's task, which needs RENDER_STACK_BYTES to spare.
//
// LVGL cannot go on after a failed allocation, so one aborts the firmware. A card is then never partly drawn and open.
#pragma once

#include "app_port.h"

// The most that one call of draw carries: six rows of the panel. A build for a compact one sets it lower.
#ifndef RENDER_STRIP_BYTES
#define RENDER_STRIP_BYTES (6 * 2 * DIAL_WIDTH)
#endif

#define RENDER_STACK_BYTES 4608

typedef struct {
    void *context;
    int16_t width, height; // which are even, unless odd_windows is set
    bool odd_windows;      // the panel takes any window, and not only those whose x, y, w and h are all even

    // Starts sending a window's pixels: RGB565, high byte first, rows with no gap, in memory that DMA can read. It is
    // not called again until wait has returned. Returns false on failure, and wait is then not called.
    bool (*draw)(void *context, scene_rect_t window, const uint8_t *pixels);

    // Returns true once those pixels have been sent, or false on failure.
    bool (*wait)(void *context);
} render_panel_t;

// Starts LVGL, keeps a copy of the panel, and sets the port's present, shoot and measure. Call it once, before
// app_init.
void render_init(const render_panel_t *panel, app_port_t *port);
