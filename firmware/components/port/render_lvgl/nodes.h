// The fixed pool of LVGL objects: one for each node that a scene can have.
#pragma once

#include "lvgl.h"
#include "scene.h"

// Makes the objects on a display's screen, which starts out black.
void nodes_create(lv_display_t *display);

// Makes the objects show a copy of a scene, and invalidates the areas that then look different.
void nodes_show(lv_display_t *display, const scene_t *scene);
