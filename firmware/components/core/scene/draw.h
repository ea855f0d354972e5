// Adding nodes to a scene. A node that lies outside the clip is left out, and one that does not fit marks the scene.
#pragma once

#include "palette.h"
#include "scene.h"

#define MIDDLE_X (DIAL_WIDTH / 2)
#define MIDDLE_Y (DIAL_HEIGHT / 2)

// A radius that makes a box's ends round.
#define ROUND 255

typedef struct {
    scene_t *scene;
    const dial_t *dial;
    bool clipping;          // whether new nodes are clipped
    int spare_nodes;        // for lines of a card that change colour
    dial_control_t cursor;  // the control to highlight, in the compact layout
    bool first_leads;       // there is none, and so it is the first that is drawn
    scene_node_t discarded; // stands in for a node that was left out
} canvas_t;

// Content can be far taller than a scene_rect_t can say, so layout works in these.
typedef struct {
    int x, y, w, h;
} rect_t;

rect_t rect_centred(int y, int w, int h);

// Returns a colour that is a percentage of the way from one to another.
uint32_t color_blend(uint32_t from, uint32_t to, uint32_t percent);

// Returns how many of the rows from y down would be drawn.
int draw_rows_shown(const canvas_t *canvas, int y, int h);

scene_node_t *draw_box(canvas_t *canvas, rect_t rect, int radius, uint32_t color);

// Adds a meter around the edge of the round panel.
void draw_rim(canvas_t *canvas, int percent, uint32_t color);

// Centres an icon on a point.
void draw_icon(canvas_t *canvas, scene_icon_t icon, int x, int y, uint32_t color);

// Adds text as it stands, from its top left corner, and returns where it ends.
int draw_text(canvas_t *canvas, span_t text, scene_font_t font, int x, int y, uint32_t color);

// Centres text as it stands in a rectangle.
void draw_centred(canvas_t *canvas, const char *text, scene_font_t font, rect_t rect, uint32_t color);

// Adds a surface, enlarged to fill a rectangle.
void draw_surface(canvas_t *canvas, const scene_surface_t *surface, rect_t rect);

// Makes a box an enabled control, which lightens under the finger.
void draw_control(canvas_t *canvas, scene_node_t *box, dial_control_t control, span_t label);

// Notes that the scene will look different after some milliseconds.
void draw_again(canvas_t *canvas, uint32_t ms);

// Notes that the scene will look different when elapsed next reaches a multiple of period.
void draw_every(canvas_t *canvas, uint32_t elapsed, uint32_t period);
