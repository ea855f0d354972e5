// Checks the parts of the LVGL renderer that need no LVGL. It takes the paths of atlas.bin and squares.bin, and
// prints what is wrong.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "atlas.h"
#include "glyph.h"
#include "ink.h"

#define SIDE 256
#define MARGIN 64

uint8_t atlas_bin[1 << 20];
uint8_t squares_bin[2 << 20];
uint32_t squares_bin_length;

static uint8_t opacity[SIDE][SIDE];
static int failures;

static void expect(bool holds, const char *what, unsigned first, unsigned second) {
    if (!holds && failures++ < 20) {
        printf("expected %s (%u, %#x)\n", what, first, second);
    }
}

static bool has_ink(atlas_glyph_t glyph) {
    memset(opacity, 0, glyph.h * sizeof *opacity);
    atlas_paint(glyph.id, *opacity, SIDE);
    for (int i = 0; i < glyph.w * glyph.h; i++) {
        if (opacity[i / glyph.w][i % glyph.w] > 0x40) {
            return true;
        }
    }
    return false;
}

static void check_letter(scene_font_t font, uint32_t code) {
    char bytes[UTF8_MAX_BYTES];
    span_t text = {bytes, utf8_encode(code, bytes)};
    atlas_glyph_t glyph = atlas_letter(font, code);
    expect(glyph.advance == glyph_measure(text, font), "the scene's advance", font, code);
    expect(has_ink(glyph) || code == ' ' || code == 0xA0, "a letter that can be seen", font, code);
    glyph_t shown = glyph_at(text, 0, font, TEXT_PROSE);
    if (shown.kind == GLYPH_INK && font != FONT_NUMERALS) {
        utf8_decode((span_t){shown.bytes, shown.size}, &code);
        expect(atlas_letter(font, code).id != atlas_letter(font, 0).id, "a card's letter to be no placeholder", font,
               code);
    }
}

static void check_atlas(void) {
    for (scene_font_t font = FONT_SMALL; font <= FONT_CODE; font++) {
        uint32_t end = font == FONT_DENSE || font == FONT_LABEL ? SCENE_SQUARES_END : 0x3100;
        for (uint32_t code = 1; code < end; code++) {
            check_letter(font, code >= 0xD800 && code <= 0xDFFF ? 'x' : code); // Surrogates are no characters.
        }
        check_letter(font, 0x1F680);
        check_letter(font, 0xFFFF);
        check_letter(font, 0x10041);
    }
    for (scene_icon_t icon = ICON_BATTERY; icon <= ICON_UNPLUGGED; icon++) {
        atlas_glyph_t glyph = atlas_icon(icon);
        expect(glyph.w == scene_icon_sizes[icon] && glyph.h == glyph.w && has_ink(glyph), "an icon", icon, 0);
    }
}

static scene_rect_t bounds_of(const char *text) {
    static scene_t scene;
    memcpy(scene.text, text, strlen(text) + 1);
    return ink_bounds(&scene, &(scene_node_t){.kind = SCENE_TEXT, .style = FONT_TITLE});
}

static void check_accents(void) {
    scene_rect_t bare = bounds_of("O");
    scene_rect_t acute = bounds_of("O\xCC\x81");
    scene_rect_t dotted = bounds_of("O\xCC\xA3");
    expect(acute.x == bare.x && acute.w == bare.w && acute.y < bare.y - 4, "an accent over its letter", 0, 0x301);
    expect(dotted.w == bare.w && dotted.y == bare.y && dotted.h > bare.h, "a dot under its letter", 0, 0x323);
}

// A picture records, for each pixel, everything that was painted there and in what order.
typedef struct {
    uint32_t pixels[SIDE][SIDE];
    scene_rect_t clip;
    uint32_t paint;
} picture_t;

static bool holds_point(scene_rect_t rect, int x, int y) {
    return x >= rect.x && x < rect.x + rect.w && y >= rect.y && y < rect.y + rect.h;
}

static void paint_area(void *context, uint32_t shape, scene_rect_t area) {
    picture_t *picture = context;
    for (int y = area.y; y < area.y + area.h; y++) {
        for (int x = area.x; x < area.x + area.w; x++) {
            if (holds_point(picture->clip, x, y)) {
                uint32_t within = (uint32_t)((y - area.y) * SIDE + x - area.x);
                picture->pixels[y][x] = (picture->pixels[y][x] * 31 + shape) * 31 + within * 7 + picture->paint;
            }
        }
    }
}

static void paint_scene(picture_t *picture, const scene_t *scene) {
    memset(picture, 0, sizeof *picture);
    for (const scene_node_t *node = scene->nodes; node < scene->nodes + scene->count; node++) {
        picture->clip = node->clipped ? scene->clip : (scene_rect_t){0, 0, SIDE, SIDE};
        picture->paint = 1 + node->color + 2 * node->edge;
        if (node->kind == SCENE_BOX) {
            paint_area(picture, node->style, node->rect);
        } else {
            ink_glyphs(scene, node, paint_area, picture);
        }
    }
}

static int16_t below(int limit) {
    static uint32_t state = 1;
    state = state * 1664525 + 1013904223;
    return (int16_t)((state >> 16) % (uint32_t)limit);
}

// The choices are few, so that many nodes differ in one respect alone. The lines have ink outside their rectangles.
static void change_node(scene_node_t *node) {
    static const uint16_t lines[] = {0, 4, 8, 14};
    scene_node_t other = {.rect = {MARGIN + 9 * below(2), MARGIN + 9 * below(2), 30 + below(2), 26},
                          .color = (uint32_t)below(2),
                          .edge = (uint32_t)below(2),
                          .text = lines[below(4)],
                          .kind = (uint8_t)below(3),
                          .style = (uint8_t)below(2),
                          .clipped = below(2)};
    node->rect = node->rect.w == 0 || below(5) == 0 ? other.rect : node->rect;
    node->color = below(5) == 0 ? other.color : node->color;
    node->edge = below(5) == 0 ? other.edge : node->edge;
    node->text = below(5) == 0 ? other.text : node->text;
    node->kind = below(5) == 0 ? other.kind : node->kind;
    node->style = below(5) == 0 ? other.style : node->style;
    node->clipped = below(5) == 0 ? other.clipped : node->clipped;
}

static void change_scene(scene_t *scene) {
    scene_node_t *one = &scene->nodes[below(6)];
    scene_node_t *two = &scene->nodes[below(6)];
    scene_node_t kept = *one;
    switch (below(8)) {
    case 0:
        scene->count = (uint16_t)below(7);
        break;
    case 1:
        scene->clip = (scene_rect_t){0, MARGIN + below(20), SIDE, 20};
        break;
    case 2:
        *one = *two;
        *two = kept;
        break;
    default:
        change_node(one);
    }
}

static picture_t glass, wanted;
static unsigned areas;

static void redraw(void *context, scene_rect_t area) {
    (void)context;
    areas++;
    for (int y = area.y; y < area.y + area.h; y++) {
        memcpy(&glass.pixels[y][area.x], &wanted.pixels[y][area.x], (size_t)area.w * sizeof **glass.pixels);
    }
}

static void check_changes(void) {
    static const char lines[] = "rm \0mv \0j\xE1\xBA\xAE"
                                "g\0\xCC\x81\xE5\xB7\xA5";
    static scene_t before;
    static scene_t after;
    memcpy(after.text, lines, sizeof lines);
    for (unsigned step = 0; step < 3000; step++) {
        before = after;
        change_scene(&after);
        paint_scene(&wanted, &after);
        ink_changes(&before, &after, redraw, NULL);
        expect(memcmp(glass.pixels, wanted.pixels, sizeof glass.pixels) == 0, "no stale pixel", step, 0);
        glass = wanted;

        areas = 0;
        ink_changes(&after, &after, redraw, NULL);
        expect(areas == 0, "no change in the same scene", step, areas);
    }

    // A node that comes in below the others costs its own area and no more.
    before.count = 4;
    after = before;
    memmove(after.nodes + 1, after.nodes, after.count++ * sizeof *after.nodes);
    after.nodes[0] = (scene_node_t){.rect = {0, 0, 4, 4}};
    ink_changes(&before, &after, redraw, NULL);
    expect(areas == 1, "one area for one new node", areas, 0);
}

static size_t load(const char *path, uint8_t *bytes, size_t capacity) {
    FILE *file = fopen(path, "rb");
    size_t size = file != NULL ? fread(bytes, 1, capacity, file) : 0;
    if (size == 0 || size == capacity || fclose(file) != 0) {
        perror(path);
        exit(EXIT_FAILURE);
    }
    return size;
}

int main(int count, char **arguments) {
    if (count != 3) {
        return EXIT_FAILURE;
    }
    load(arguments[1], atlas_bin, sizeof atlas_bin);
    squares_bin_length = (uint32_t)load(arguments[2], squares_bin, sizeof squares_bin);
    check_atlas();
    check_accents();
    check_changes();
    return failures == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
