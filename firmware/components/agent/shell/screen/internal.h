// What the screen's files share.
#pragma once

#include "shell/screen.h"

// palette.c

#define RGB565(rgb) (uint16_t)(((rgb) >> 8 & 0xF800) | ((rgb) >> 5 & 0x07E0) | ((rgb) >> 3 & 0x001F))

extern const uint16_t screen_ansi_colors[16];

// Returns one of xterm's 256 colours as 0xRRGGBB, from the sixteenth on.
uint32_t screen_xterm_color(int index);

// guest.c

screen_t *screen_of_claw(claw_t *claw);

// vt.c

void vt_erase(vt_t *vt, int from, int to);

// Moves the rows from top to the scrolling region's bottom up, or down if count is negative.
void vt_scroll(vt_t *vt, int top, int count);
void vt_move(vt_t *vt, int column, int row);

// vt_control.c

// Obeys the control sequence that this letter ends.
void vt_control(vt_t *vt, char final);
