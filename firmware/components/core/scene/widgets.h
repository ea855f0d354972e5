// The parts that several screens share.
#pragma once

#include "draw.h"

// The line under the close pill, and how wide the panel lets it be.
#define HEADING_Y 52
#define HEADING_W 264

// The scrolling column is the tallest rectangle of its width that keeps controls inside the safe circle.
#define COLUMN_W 344
#define COLUMN_X (MIDDLE_X - COLUMN_W / 2)
#define COLUMN_Y 82
#define COLUMN_H 302

// The width of text that may scroll to the column's very ends.
#define COLUMN_TEXT_W 328

typedef struct {
    const char *label;
    dial_tap_t tap;
    uint32_t fill;
    uint32_t ink;
} button_t;

typedef struct {
    const char *name;
    const char *value;
    scene_icon_t icon;
    dial_tap_t tap;
} setting_t;

// Draws a pill with its label. A disabled one is dimmed and is no control.
void widget_button(canvas_t *canvas, const button_t *button, rect_t rect, scene_font_t font, bool enabled);

// Draws a pill or disc with an icon.
void widget_icon_button(canvas_t *canvas, const button_t *button, rect_t rect, scene_icon_t icon, bool enabled);

void widget_voice_button(canvas_t *canvas, rect_t rect, bool enabled);

// Draws the pill at the top that leaves a screen.
void widget_close(canvas_t *canvas, bool enabled);

void widget_heading(canvas_t *canvas, const char *text);

// Draws one dot a session, coloured by its state. The marked one, if any, is drawn long.
void widget_session_dots(canvas_t *canvas, int middle, int y, int size, int marked);

// Draws the bars of a recording around a point, at a percentage of their full size.
void widget_voice_bars(canvas_t *canvas, int middle_x, int middle_y, int percent);

// Draws the sparkles of a recording that is on its way. The icons are the resting one and the lit one.
void widget_sparkles(canvas_t *canvas, int middle_x, int y, scene_icon_t resting, scene_icon_t lit);

// Draws how long is left before a recording's words are sent, and returns whether they may be sent sooner yet.
bool widget_countdown(canvas_t *canvas, rect_t track);

// Returns how many rows the inbox holds.
uint32_t widget_inbox_count(const dial_t *dial);

// Starts the scrolling column for content of a height, and returns where that content's top now is.
int widget_column_begin(canvas_t *canvas, int height);

void widget_column_end(canvas_t *canvas);

// Makes a box in the column a control, if enough of it shows to tell what it is.
void widget_column_control(canvas_t *canvas, scene_node_t *box, rect_t rect, dial_control_t control, span_t label);
