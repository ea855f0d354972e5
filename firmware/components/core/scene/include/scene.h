// A scene is what the panel shows: a short flat list of positioned nodes, drawn in order over a background.
// Line breaking, paging, animation and hit testing happen here, so a renderer decides nothing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "dial_state.h"
#include "scene_assets.h"
#include "scene_surface.h"

#define SCENE_NODES 64
#define SCENE_TEXT_BYTES 1792

// A rim is a ring this wide, just inside its rectangle. It has its colour clockwise from the top, and then its edge's.
#define SCENE_RIM_W 6

// The value of next_frame_ms when nothing moves.
#define SCENE_STILL UINT32_MAX

typedef enum { SCENE_BOX, SCENE_TEXT, SCENE_ICON, SCENE_GRID, SCENE_BITMAP, SCENE_RIM } scene_kind_t;

typedef struct {
    int16_t x, y, w, h;
} scene_rect_t;

// Colours are opaque 0xRRGGBB.
typedef struct {
    scene_rect_t rect; // for text, its advance width and its font's line height
    uint32_t color;    // of the fill, the text or the icon
    uint32_t edge;     // of a box's 1 px edge; the same as color for none
    uint16_t text;     // for scene_text: a line's text, or a control's label
    uint8_t kind;      // scene_kind_t
    uint8_t style; // a box's corner radius, a line's scene_font_t, an icon's scene_icon_t, a surface's scale or a rim's
                   // percentage
    uint8_t tap;   // dial_tap_t; DIAL_TAP_NONE unless this is an enabled control
    uint8_t argument;
    bool clipped; // drawn and touched only inside the scene's clip
} scene_node_t;

typedef struct {
    scene_node_t nodes[SCENE_NODES];
    char text[SCENE_TEXT_BYTES];
    uint16_t count;
    uint16_t text_size;
    uint8_t highlight;       // one more than the index of the control that Enter would press; zero for none
    scene_surface_t surface; // of the one grid or bitmap, if there is one
    uint32_t background;
    scene_rect_t clip;
    dial_extent_t extent;
    uint32_t next_frame_ms; // how long until the same state looks different
    bool overflowed;        // something did not fit, so the scene must not count as having shown a page
} scene_t;

// Lays out the state as it is at dial->now.
void scene_build(scene_t *scene, const dial_t *dial);

// Lays out a guest's surface in place of the dial's own screen, under any toast.
void scene_build_surface(scene_t *scene, const dial_t *dial, const scene_surface_t *surface);

// Returns the highlighted control, or NULL.
const scene_node_t *scene_highlighted(const scene_t *scene);

// Returns a node's text or label; "" if it has none.
const char *scene_text(const scene_t *scene, const scene_node_t *node);

// Returns the topmost enabled control at a point, or NULL.
const scene_node_t *scene_hit(const scene_t *scene, int x, int y);

// Returns the part of a node that is drawn and can be touched.
scene_rect_t scene_visible(const scene_t *scene, const scene_node_t *node);

// Returns the brightness, in percent, that a finger at x on the slider chooses.
uint8_t scene_slider_percent(int x);
