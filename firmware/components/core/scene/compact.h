// The compact layout, for a panel of 240 by 135 with keys or buttons: a heading, a body and a bar of controls. The
// highlight visits the controls in the order in which they are drawn.
#pragma once

#include "facts.h"
#include "text.h"
#include "widgets.h"

#define COMPACT_MIDDLE (DIAL_COMPACT_WIDTH / 2)
#define COMPACT_MARGIN 6
#define COMPACT_RIGHT (DIAL_COMPACT_WIDTH - COMPACT_MARGIN)
#define COMPACT_W (COMPACT_RIGHT - COMPACT_MARGIN)

#define COMPACT_HEADING_Y 2
#define COMPACT_TITLE_X 28 // after the close button
#define COMPACT_BAR_Y 115
#define COMPACT_BAR_H 18

// Screens.

void compact_screen(canvas_t *canvas);
void compact_overview(canvas_t *canvas);
void compact_tile(canvas_t *canvas);
void compact_card(canvas_t *canvas);
void compact_answer(canvas_t *canvas);
void compact_inbox(canvas_t *canvas);
void compact_settings(canvas_t *canvas);
void compact_brightness(canvas_t *canvas);
void compact_confirm(canvas_t *canvas);
void compact_voice(canvas_t *canvas);
void compact_draft(canvas_t *canvas);
void compact_toast(canvas_t *canvas);

// Shared parts, in compact.c.

bool compact_has_keyboard(const canvas_t *canvas);

// Returns a style for plain text that is centred between the margins.
text_style_t compact_centred(scene_font_t font, uint32_t color);
void compact_line(canvas_t *canvas, const char *text, scene_font_t font, int y, uint32_t color);

// Draws small text that ends at x, and returns where it starts.
int compact_note(canvas_t *canvas, const char *text, int x, int y, uint32_t color);

// Draws a box that is a control, with a ring around it if it is highlighted.
void compact_control(canvas_t *canvas, rect_t rect, int radius, uint32_t fill, dial_control_t control, span_t label);

// Draws a pill. A disabled one is dimmed and is no control.
void compact_button(canvas_t *canvas, const button_t *button, rect_t rect, bool enabled);

// Fills the bar with those of the buttons that have a label.
void compact_bar(canvas_t *canvas, const button_t *buttons, size_t count);

// Draws the button in the heading that leaves a screen.
void compact_close(canvas_t *canvas, bool enabled);
