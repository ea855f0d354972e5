#include "nodes.h"

#include <math.h>

#include "atlas.h"
#include "ink.h"
#include "lvgl_private.h"

// LVGL refuses to draw some code points, and none of them is past this one.
#define FIRST_LETTER 0x10000

static scene_t shown;
static scene_rect_t bounds[SCENE_NODES]; // of each node's ink

static lv_area_t area_of(scene_rect_t rect) {
    return (lv_area_t){rect.x, rect.y, rect.x + rect.w - 1, rect.y + rect.h - 1};
}

// Returns the nearest value that a channel with this top level can show.
static int nearest_level(int value, int top) {
    return (LV_CLAMP(0, value, 255) * top + 127) / 255 * 255 / top;
}

// LVGL drops a colour's low bits, one fewer of green's, which turns dark greys green. Here red is rounded, and the
// others move with it to keep the hue.
static lv_color_t panel_color(uint32_t rgb) {
    lv_color_t wanted = lv_color_hex(rgb);
    int red = nearest_level(wanted.red, 31);
    int green = nearest_level(wanted.green + red - wanted.red, 63);
    int blue = nearest_level(wanted.blue + red - wanted.red, 31);
    return lv_color_make((uint8_t)red, (uint8_t)green, (uint8_t)blue);
}

static bool describe_glyph(const lv_font_t *font, lv_font_glyph_dsc_t *description, uint32_t letter, uint32_t next) {
    (void)font;
    (void)next;
    atlas_glyph_t glyph = atlas_glyph(letter - FIRST_LETTER);
    description->gid.index = glyph.id;
    description->format = LV_FONT_GLYPH_FORMAT_A4;
    description->box_w = glyph.w;
    description->box_h = glyph.h;
    description->ofs_y = (int16_t)-glyph.h;
    return true;
}

static const void *paint_glyph(lv_font_glyph_dsc_t *description, lv_draw_buf_t *buffer) {
    atlas_paint(description->gid.index, buffer->data, buffer->header.stride);
    return buffer;
}

// The whole atlas as one font whose letters are glyph ids. It has no metrics, so LVGL puts a glyph's top left corner
// exactly where it is told, and lays out nothing itself.
const lv_font_t nodes_font = {
    .get_glyph_dsc = describe_glyph, .get_glyph_bitmap = paint_glyph, .kerning = LV_FONT_KERNING_NONE};

typedef struct {
    lv_layer_t *layer;
    lv_draw_letter_dsc_t letter;
} pen_t;

static void draw_glyph(void *context, uint32_t id, scene_rect_t place) {
    pen_t *pen = context;
    lv_area_t area = area_of(place);
    if (lv_area_is_on(&area, &pen->layer->_clip_area)) {
        pen->letter.unicode = FIRST_LETTER + id;
        lv_draw_letter(pen->layer, &pen->letter, &(lv_point_t){place.x, place.y});
    }
}

static void draw_glyphs(lv_layer_t *layer, const scene_node_t *node) {
    pen_t pen = {.layer = layer};
    lv_draw_letter_dsc_init(&pen.letter);
    pen.letter.font = &nodes_font;
    pen.letter.color = panel_color(node->color);
    ink_glyphs(&shown, node, draw_glyph, &pen);
}

static void draw_box(lv_layer_t *layer, const scene_node_t *node) {
    lv_draw_rect_dsc_t box;
    lv_draw_rect_dsc_init(&box);
    box.radius = node->style;
    box.bg_color = panel_color(node->color);
    box.border_color = panel_color(node->edge);
    box.border_width = node->edge != node->color;
    lv_area_t area = area_of(node->rect);
    lv_draw_rect(layer, &box, &area);
}

// LVGL would need a decoded copy of it, so its pixels go straight into the strip, once what lies below has.
static void draw_surface(lv_layer_t *layer, const scene_node_t *node) {
    lv_area_t whole = area_of(node->rect);
    lv_area_t area;
    if (!lv_area_intersect(&area, &whole, &layer->_clip_area)) {
        return;
    }
    while (layer->draw_task_head != NULL) {
        lv_draw_dispatch();
    }
    for (int y = area.y1; y <= area.y2; y++) {
        uint16_t *pixel = lv_draw_layer_go_to_xy(layer, area.x1 - layer->buf_area.x1, y - layer->buf_area.y1);
        for (int x = area.x1; x <= area.x2; x++) {
            *pixel++ = scene_surface_pixel(&shown.surface, (x - whole.x1) / node->style, (y - whole.y1) / node->style);
        }
    }
}

// LVGL's own arc would take masks of this size from its pool, so these pixels go straight into the strip too.
static void draw_rim(lv_layer_t *layer, const scene_node_t *node) {
    const float half_turn = 3.14159265F;
    const lv_area_t area = layer->_clip_area;
    const int outer = node->rect.w; // Distances are in half pixels, from the ring's centre to a pixel's.
    const int inner = outer - 2 * SCENE_RIM_W;
    const uint16_t colors[] = {lv_color_to_u16(panel_color(node->edge)), lv_color_to_u16(panel_color(node->color))};
    while (layer->draw_task_head != NULL) {
        lv_draw_dispatch();
    }
    for (int y = area.y1; y <= area.y2; y++) {
        uint16_t *pixel = lv_draw_layer_go_to_xy(layer, area.x1 - layer->buf_area.x1, y - layer->buf_area.y1);
        int dy = 2 * (y - node->rect.y) + 1 - outer;
        for (int x = area.x1; x <= area.x2; x++, pixel++) {
            int dx = 2 * (x - node->rect.x) + 1 - outer;
            int square = dx * dx + dy * dy;
            if (square <= (inner - 1) * (inner - 1) || square >= (outer + 1) * (outer + 1)) {
                continue;
            }
            float distance = sqrtf((float)square);
            float cover = fminf(fminf(distance - (float)inner + 1, (float)outer + 1 - distance) / 2, 1);
            bool lit = half_turn - atan2f((float)dx, (float)dy) < half_turn * (float)node->style / 50;
            *pixel = lv_color_16_16_mix(colors[lit], *pixel, (uint8_t)(cover * 255));
        }
    }
}

// Each node is drawn with the clip narrowed to its ink, which also keeps it inside the scene's own clip.
static void draw_nodes(lv_event_t *event) {
    static void (*const painters[])(lv_layer_t *, const scene_node_t *) = {
        [SCENE_BOX] = draw_box,      [SCENE_TEXT] = draw_glyphs,    [SCENE_ICON] = draw_glyphs,
        [SCENE_GRID] = draw_surface, [SCENE_BITMAP] = draw_surface, [SCENE_RIM] = draw_rim};
    lv_layer_t *layer = lv_event_get_layer(event);
    const lv_area_t strip = layer->_clip_area;
    for (size_t i = 0; i < shown.count; i++) {
        lv_area_t ink = area_of(bounds[i]);
        if (lv_area_intersect(&layer->_clip_area, &ink, &strip)) {
            painters[shown.nodes[i].kind](layer, &shown.nodes[i]);
        }
    }
    layer->_clip_area = strip;
}

// The screen is the only object. One for each node would take most of LVGL's memory.
void nodes_create(lv_display_t *display) {
    lv_obj_t *screen = lv_display_get_screen_active(display);
    lv_obj_remove_flag(screen, LV_OBJ_FLAG_SCROLLABLE);
    lv_obj_set_style_bg_opa(screen, LV_OPA_COVER, LV_PART_MAIN);
    lv_obj_set_style_bg_color(screen, panel_color(shown.background), LV_PART_MAIN);
    lv_obj_add_event_cb(screen, draw_nodes, LV_EVENT_DRAW_MAIN_END, NULL);
}

static void invalidate(void *display, scene_rect_t rect) {
    lv_area_t area = area_of(rect);
    lv_inv_area(display, &area);
}

void nodes_show(lv_display_t *display, const scene_t *scene) {
    lv_obj_t *screen = lv_display_get_screen_active(display);
    if (scene->background != shown.background) {
        lv_obj_set_style_bg_color(screen, panel_color(scene->background), LV_PART_MAIN);
    }
    ink_changes(&shown, scene, invalidate, display);
    for (size_t i = 0; i < scene->count; i++) {
        bounds[i] = ink_bounds(scene, &scene->nodes[i]);
    }
    shown = *scene;
}
