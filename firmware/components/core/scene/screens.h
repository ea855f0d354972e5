// One function a screen, each in the file of its name.
#pragma once

#include "draw.h"
#include "facts.h"

void screen_overview(canvas_t *canvas);
void screen_tile(canvas_t *canvas);
void screen_inbox(canvas_t *canvas);
void screen_confirm(canvas_t *canvas);
void screen_voice(canvas_t *canvas);
void screen_settings(canvas_t *canvas);
void screen_brightness(canvas_t *canvas);
void screen_calibration(canvas_t *canvas);
void screen_selftest(canvas_t *canvas); // for either panel
void screen_toast(canvas_t *canvas);
void screen_surface(canvas_t *canvas, const scene_surface_t *surface);

// These are in card_frame.c.
void screen_card(canvas_t *canvas);
void screen_answer(canvas_t *canvas);
