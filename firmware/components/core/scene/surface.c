#include "screens.h"

uint8_t scene_letter_row(uint32_t code, int row) {
    return scene_cell_font[(code >= ' ' && code <= '~' ? code : 0x7F) - ' '][row];
}

uint16_t scene_surface_pixel(const scene_surface_t *surface, int x, int y) {
    if (surface->cells == NULL) {
        return surface->palette[surface->pixels[y * surface->width + x]];
    }
    int index = y / SCENE_CELL_H * (surface->width / SCENE_CELL_W) + x / SCENE_CELL_W;
    scene_cell_t cell = surface->cells[index];
    bool inked = (scene_letter_row((uint8_t)cell.letter, y % SCENE_CELL_H) << x % SCENE_CELL_W & 0x80) != 0;
    return surface->palette[inked != (index == surface->caret) ? cell.colors & 0xF : cell.colors >> 4];
}

static bool fits_panel(bool round, int w, int h) {
    return round ? w * w + h * h <= DIAL_HEIGHT * DIAL_HEIGHT : w <= DIAL_COMPACT_WIDTH && h <= DIAL_COMPACT_HEIGHT;
}

// It is enlarged by the greatest whole factor that keeps all of it on screen.
void screen_surface(canvas_t *canvas, const scene_surface_t *surface) {
    bool round = canvas->dial->device.form == DIAL_FORM_ROUND;
    int scale = 1;
    while (scale < UINT8_MAX && fits_panel(round, surface->width * (scale + 1), surface->height * (scale + 1))) {
        scale++;
    }
    rect_t rect = {.w = surface->width * scale, .h = surface->height * scale};
    rect.x = ((round ? DIAL_WIDTH : DIAL_COMPACT_WIDTH) - rect.w) / 2;
    rect.y = ((round ? DIAL_HEIGHT : DIAL_COMPACT_HEIGHT) - rect.h) / 2;
    draw_surface(canvas, surface, rect);
}
