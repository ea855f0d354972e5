#include "draw.h"

#include <string.h>

#include "glyph.h"

#define PRESSED_PERCENT 14

rect_t rect_centred(int y, int w, int h) {
    return (rect_t){MIDDLE_X - w / 2, y, w, h};
}

uint32_t color_blend(uint32_t from, uint32_t to, uint32_t percent) {
    uint32_t blend = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        uint32_t sum = (from >> shift & 0xFF) * (100 - percent) + (to >> shift & 0xFF) * percent;
        blend |= sum / 100 << shift;
    }
    return blend;
}

int draw_rows_shown(const canvas_t *canvas, int y, int h) {
    if (!canvas->clipping) {
        return h;
    }
    scene_rect_t clip = canvas->scene->clip;
    int top = y > clip.y ? y : clip.y;
    int bottom = y + h < clip.y + clip.h ? y + h : clip.y + clip.h;
    return bottom > top ? bottom - top : 0;
}

static scene_node_t *add_node(canvas_t *canvas, scene_kind_t kind, rect_t rect, int style, uint32_t color) {
    scene_t *scene = canvas->scene;
    if (draw_rows_shown(canvas, rect.y, rect.h) == 0) {
        return &canvas->discarded;
    }
    if (scene->count == SCENE_NODES) {
        scene->overflowed = true;
        return &canvas->discarded;
    }
    // Only a box in a scrolling column reaches past the panel, and the clip hides its ends.
    int top = rect.y > 0 ? rect.y : 0;
    int bottom = rect.y + rect.h < DIAL_HEIGHT ? rect.y + rect.h : DIAL_HEIGHT;
    scene_node_t *node = &scene->nodes[scene->count++];
    node->rect = (scene_rect_t){(int16_t)rect.x, (int16_t)top, (int16_t)rect.w, (int16_t)(bottom - top)};
    node->color = color;
    node->edge = color;
    node->kind = (uint8_t)kind;
    node->style = (uint8_t)style;
    node->clipped = canvas->clipping;
    return node;
}

static void attach_text(canvas_t *canvas, scene_node_t *node, span_t text) {
    scene_t *scene = canvas->scene;
    if (node == &canvas->discarded) {
        return;
    }
    if (scene->text_size + text.size >= SCENE_TEXT_BYTES) {
        scene->overflowed = true;
        return;
    }
    node->text = scene->text_size;
    memcpy(scene->text + scene->text_size, text.bytes, text.size);
    scene->text_size = (uint16_t)(scene->text_size + text.size + 1);
}

scene_node_t *draw_box(canvas_t *canvas, rect_t rect, int radius, uint32_t color) {
    int most = (rect.w < rect.h ? rect.w : rect.h) / 2;
    return add_node(canvas, SCENE_BOX, rect, radius < most ? radius : most, color);
}

void draw_rim(canvas_t *canvas, int percent, uint32_t color) {
    rect_t rect = rect_centred(2, DIAL_HEIGHT - 4, DIAL_HEIGHT - 4);
    add_node(canvas, SCENE_RIM, rect, percent < 100 ? percent : 100, color)->edge = COLOR_TRACK;
}

void draw_icon(canvas_t *canvas, scene_icon_t icon, int x, int y, uint32_t color) {
    int size = scene_icon_sizes[icon];
    add_node(canvas, SCENE_ICON, (rect_t){x - size / 2, y - size / 2, size, size}, (int)icon, color);
}

int draw_text(canvas_t *canvas, span_t text, scene_font_t font, int x, int y, uint32_t color) {
    rect_t rect = {x, y, glyph_measure(text, font), scene_faces[font].height};
    if (rect.w > 0) {
        attach_text(canvas, add_node(canvas, SCENE_TEXT, rect, (int)font, color), text);
    }
    return x + rect.w;
}

void draw_centred(canvas_t *canvas, const char *text, scene_font_t font, rect_t rect, uint32_t color) {
    int x = rect.x + (rect.w - glyph_measure(span_of(text), font)) / 2;
    draw_text(canvas, span_of(text), font, x, rect.y + (rect.h - scene_faces[font].height) / 2, color);
}

void draw_surface(canvas_t *canvas, const scene_surface_t *surface, rect_t rect) {
    canvas->scene->surface = *surface;
    add_node(canvas, surface->cells != NULL ? SCENE_GRID : SCENE_BITMAP, rect, rect.w / surface->width, COLOR_BLACK);
}

void draw_control(canvas_t *canvas, scene_node_t *box, dial_control_t control, span_t label) {
    box->tap = (uint8_t)control.tap;
    box->argument = control.argument;
    attach_text(canvas, box, label);
    dial_control_t pressed = canvas->dial->pressed;
    if (pressed.tap == control.tap && pressed.argument == control.argument) {
        box->color = color_blend(box->color, COLOR_WHITE, PRESSED_PERCENT);
        box->edge = color_blend(box->edge, COLOR_WHITE, PRESSED_PERCENT);
    }
}

void draw_again(canvas_t *canvas, uint32_t ms) {
    if (canvas->dial->awake && ms < canvas->scene->next_frame_ms) {
        canvas->scene->next_frame_ms = ms;
    }
}

void draw_every(canvas_t *canvas, uint32_t elapsed, uint32_t period) {
    draw_again(canvas, period - elapsed % period);
}
