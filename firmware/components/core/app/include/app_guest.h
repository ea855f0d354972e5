// A guest borrows the panel, and perhaps the keys, while the dial has nothing to ask. A card always takes them back.
#pragma once

#include "board_key.h"
#include "scene_surface.h"

typedef struct app app_t;

typedef struct {
    const scene_surface_t *surface; // NULL leaves the panel to the dial; its contents must last until the next view
    bool typed_at;                  // keys go to it; otherwise any input is a toggle
} app_guest_view_t;

// The app calls these on its own thread, and none may block.
typedef struct {
    void *context;
    const char *name; // of what the switch key goes to, or NULL if there is nothing to type at

    app_guest_view_t (*view)(void *context);

    // The person wants it on screen if it is not, and gone if it is.
    void (*toggle)(void *context);

    // Takes a key that has gone down or repeats.
    void (*type)(void *context, board_key_t key);
} app_guest_t;

// Keeps a copy of the table until the next app_init.
void app_host(app_t *app, const app_guest_t *guest);
