// Where a scene's nodes put ink, and so which parts of the panel a new scene changes.
#pragma once

#include "scene.h"

// Gets a glyph's id in the atlas and its place on the panel.
typedef void (*ink_glyph_handler_t)(void *context, uint32_t id, scene_rect_t place);

// Visits the letters of a line, less the blank ones, or an icon's one glyph.
void ink_glyphs(const scene_t *scene, const scene_node_t *node, ink_glyph_handler_t handler, void *context);

// Returns the rectangle that a node paints in, inside the clip. Accents and tails may take it past the node's own.
// It is all zeroes if the node paints nothing.
scene_rect_t ink_bounds(const scene_t *scene, const scene_node_t *node);

typedef void (*ink_change_handler_t)(void *context, scene_rect_t area);

// Visits areas, which may overlap, outside which two scenes with the same background look the same.
void ink_changes(const scene_t *before, const scene_t *after, ink_change_handler_t handler, void *context);
