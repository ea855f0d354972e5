#include "ink.h"

#include <string.h>

#include "atlas.h"
#include "utf8.h"

static int least(int a, int b) {
    return a < b ? a : b;
}

static int most(int a, int b) {
    return a > b ? a : b;
}

static scene_rect_t between(int left, int top, int right, int bottom) {
    if (right <= left || bottom <= top) {
        return (scene_rect_t){0};
    }
    return (scene_rect_t){(int16_t)left, (int16_t)top, (int16_t)(right - left), (int16_t)(bottom - top)};
}

static scene_rect_t place_glyph(atlas_glyph_t glyph, int x, int y) {
    return between(x + glyph.x, y + glyph.y, x + glyph.x + glyph.w, y + glyph.y + glyph.h);
}

// Geist leaves it to a shaper to centre a combining accent on its letter, and to lift it clear of a tall one.
static scene_rect_t place_accent(scene_rect_t accent, scene_rect_t letter) {
    bool above = accent.y < letter.y + letter.h / 2;
    int x = letter.x + (letter.w - accent.w) / 2;
    int y = above ? least(accent.y, letter.y - accent.h - 1) : accent.y;
    return between(x, y, x + accent.w, y + accent.h);
}

void ink_glyphs(const scene_t *scene, const scene_node_t *node, ink_glyph_handler_t handler, void *context) {
    if (node->kind == SCENE_ICON) {
        atlas_glyph_t icon = atlas_icon((scene_icon_t)node->style);
        handler(context, icon.id, place_glyph(icon, node->rect.x, node->rect.y));
        return;
    }
    span_t text = span_of(scene_text(scene, node));
    scene_rect_t letter = {0};
    int x = node->rect.x;
    for (size_t at = 0; at < text.size;) {
        uint32_t code;
        at += utf8_decode((span_t){text.bytes + at, text.size - at}, &code);
        atlas_glyph_t glyph = atlas_letter((scene_font_t)node->style, code);
        scene_rect_t place = place_glyph(glyph, x, node->rect.y);
        if (glyph.advance > 0) {
            letter = place;
        } else if (letter.w > 0) {
            place = place_accent(place, letter);
        }
        if (place.w > 0) {
            handler(context, glyph.id, place);
        }
        x += glyph.advance;
    }
}

static void extend_bounds(void *context, uint32_t id, scene_rect_t place) {
    (void)id;
    scene_rect_t *bounds = context;
    scene_rect_t so_far = bounds->w > 0 ? *bounds : place;
    *bounds = between(least(so_far.x, place.x), least(so_far.y, place.y), most(so_far.x + so_far.w, place.x + place.w),
                      most(so_far.y + so_far.h, place.y + place.h));
}

scene_rect_t ink_bounds(const scene_t *scene, const scene_node_t *node) {
    scene_rect_t ink = {0};
    if (node->kind == SCENE_TEXT || node->kind == SCENE_ICON) {
        ink_glyphs(scene, node, extend_bounds, &ink);
    } else {
        ink = node->rect;
    }
    scene_rect_t clip = node->clipped ? scene->clip : ink;
    return between(most(ink.x, clip.x), most(ink.y, clip.y), least(ink.x + ink.w, clip.x + clip.w),
                   least(ink.y + ink.h, clip.y + clip.h));
}

static bool same_rect(scene_rect_t a, scene_rect_t b) {
    return a.x == b.x && a.y == b.y && a.w == b.w && a.h == b.h;
}

// Text is compared whole. With a checksum, a crafted command could leave the one before it on the glass.
static bool look_alike(const scene_t *before, const scene_node_t *was, const scene_t *after, const scene_node_t *is) {
    return same_rect(was->rect, is->rect) && was->kind == is->kind && was->style == is->style &&
           was->color == is->color && was->edge == is->edge && was->clipped == is->clipped &&
           (!is->clipped || same_rect(before->clip, after->clip)) &&
           (is->kind != SCENE_TEXT || strcmp(scene_text(before, was), scene_text(after, is)) == 0);
}

static void report_nodes(const scene_t *scene, size_t from, size_t to, ink_change_handler_t handler, void *context) {
    for (size_t i = from; i < to; i++) {
        scene_rect_t area = ink_bounds(scene, &scene->nodes[i]);
        if (area.w > 0) {
            handler(context, area);
        }
    }
}

// A surface says which of its rows its last change touched. If more changes than one were missed, it is all drawn.
static void report_surface(const scene_surface_t *was, const scene_surface_t *is, const scene_node_t *node,
                           ink_change_handler_t handler, void *context) {
    scene_rect_t area = node->rect;
    if (is->revision == was->revision + 1) {
        int scale = node->style;
        area = between(area.x, area.y + is->changed_from * scale, area.x + area.w, area.y + is->changed_to * scale);
    }
    if (is->revision != was->revision && area.w > 0) {
        handler(context, area);
    }
}

// Nodes are paired in order, so those that stay also keep their places above and below each other.
void ink_changes(const scene_t *before, const scene_t *after, ink_change_handler_t handler, void *context) {
    size_t unpaired = 0;
    for (size_t i = 0; i < after->count; i++) {
        size_t twin = unpaired;
        while (twin < before->count && !look_alike(before, &before->nodes[twin], after, &after->nodes[i])) {
            twin++;
        }
        if (twin == before->count) {
            report_nodes(after, i, i + 1, handler, context);
        } else {
            report_nodes(before, unpaired, twin, handler, context);
            unpaired = twin + 1;
            if (after->nodes[i].kind == SCENE_GRID || after->nodes[i].kind == SCENE_BITMAP) {
                report_surface(&before->surface, &after->surface, &after->nodes[i], handler, context);
            }
        }
    }
    report_nodes(before, unpaired, before->count, handler, context);
}
