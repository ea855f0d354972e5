// Drawing. The picture and its images come out of the script's own memory.
#include <math.h>

#include "breezy.h"

#define IMAGE "image"
#define FARTHEST 30000

static gfx_t *check_picture(lua_State *L) {
    gfx_t *gfx = script_vm(L)->gfx;
    if (gfx == NULL) {
        luaL_error(L, "call breezy.gfx.mode(\"150p\") first");
    }
    return gfx;
}

// Takes an image off the front of the arguments, as a method has it. Otherwise drawing is on the picture.
static const gfx_image_t *take_target(lua_State *L) {
    const gfx_image_t *image = luaL_testudata(L, 1, IMAGE);
    if (image == NULL) {
        return &check_picture(L)->image;
    }
    lua_settop(L, 8); // The image stays on the stack, past any argument, where the collector sees it.
    lua_rotate(L, 1, -1);
    return image;
}

// Positions are often computed, so they need not be whole.
static int check_place(lua_State *L, int index) {
    lua_Number place = l_mathop(floor)(luaL_checknumber(L, index));
    return place > FARTHEST ? FARTHEST : place > -FARTHEST ? (int)place : -FARTHEST;
}

static uint8_t check_color(lua_State *L, int index) {
    return (uint8_t)script_check_range(L, index, 0, UINT8_MAX);
}

static void spend_on_pixels(lua_State *L, const gfx_image_t *image, int w, int h) {
    int across = w < image->width ? w : image->width;
    int down = h < image->height ? h : image->height;
    script_spend(L, across > 0 && down > 0 ? across * down / SCRIPT_STEP_BYTES : 0);
}

static void close_picture(script_vm_t *vm) {
    if (vm->gfx != NULL) {
        gfx_close(&vm->call);
    }
    script_heap_resize(&vm->heap, vm->gfx_memory, vm->gfx_size, 0);
    vm->gfx = vm->gfx_memory = NULL;
}

static int set_mode(lua_State *L) {
    static const char *const modes[] = {"text", "150p", "vga13h", NULL};
    script_vm_t *vm = script_vm(L);
    bool sized = lua_type(L, 1) == LUA_TNUMBER;
    bool wanted = sized || luaL_checkoption(L, 1, NULL, modes) > 0;
    int width = sized ? script_check_range(L, 1, 1, GFX_WIDTH) : GFX_WIDTH;
    int height = sized ? script_check_range(L, 2, 1, GFX_HEIGHT) : GFX_HEIGHT;
    script_why(L);
    close_picture(vm);
    if (!wanted) {
        return 0;
    }
    script_collect(L);
    vm->gfx_size = gfx_bytes(width, height);
    vm->gfx_memory = script_heap_resize(&vm->heap, NULL, 0, vm->gfx_size);
    if (vm->gfx_memory == NULL) {
        return luaL_error(L, "not enough memory for the picture. Try breezy.gfx.mode(120, 67), and call it early.");
    }
    vm->gfx = gfx_open(&vm->call, vm->gfx_memory, width, height);
    script_check_done(L, vm->gfx != NULL);
    return 0;
}

static int push_size(lua_State *L, int width, int height) {
    lua_pushinteger(L, width);
    lua_pushinteger(L, height);
    return 2;
}

static int target_size(lua_State *L) {
    const gfx_image_t *image = take_target(L);
    return push_size(L, image->width, image->height);
}

static int clear_target(lua_State *L) {
    const gfx_image_t *image = take_target(L);
    spend_on_pixels(L, image, image->width, image->height);
    gfx_fill(image, 0, 0, image->width, image->height, (uint8_t)script_opt_range(L, 1, 0, UINT8_MAX, 0));
    return 0;
}

// The arguments are x, y, a width and a height if the shape has them, and a colour.
static int draw_box(lua_State *L, bool wide, bool high,
                    void (*draw)(const gfx_image_t *image, int x, int y, int w, int h, uint8_t color)) {
    const gfx_image_t *image = take_target(L);
    int w = wide ? check_place(L, 3) : 1;
    int h = high ? check_place(L, 3 + wide) : 1;
    spend_on_pixels(L, image, w, h);
    draw(image, check_place(L, 1), check_place(L, 2), w, h, check_color(L, 3 + wide + high));
    return 0;
}

static int draw_pixel(lua_State *L) {
    return draw_box(L, false, false, gfx_fill);
}

static int draw_hline(lua_State *L) {
    return draw_box(L, true, false, gfx_fill);
}

static int draw_vline(lua_State *L) {
    return draw_box(L, false, true, gfx_fill);
}

static int draw_rect(lua_State *L) {
    return draw_box(L, true, true, gfx_frame);
}

static int draw_filled(lua_State *L) {
    return draw_box(L, true, true, gfx_fill);
}

static int draw_text(lua_State *L) {
    const gfx_image_t *image = take_target(L);
    span_t text = script_check_span(L, 3);
    script_spend(L, (int64_t)text.size * GFX_LETTER_H);
    gfx_text(image, check_place(L, 1), check_place(L, 2), text, check_color(L, 4),
             script_opt_range(L, 5, 0, UINT8_MAX, GFX_NONE));
    return 0;
}

static int measure_text(lua_State *L) {
    span_t text = script_check_span(L, 1);
    int letters = 0;
    uint32_t code = 0;
    for (size_t at = 0; at < text.size; letters++) {
        at += utf8_decode((span_t){text.bytes + at, text.size - at}, &code);
    }
    script_spend(L, letters);
    return push_size(L, letters * GFX_LETTER_W, GFX_LETTER_H);
}

static int new_image(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"size", target_size}, {"clear", clear_target}, {"pixel", draw_pixel},
        {"hline", draw_hline}, {"vline", draw_vline},   {"rectfill", draw_filled},
        {"rect", draw_rect},   {"text", draw_text},     {0},
    };
    int width = script_check_range(L, 1, 1, GFX_WIDTH);
    int height = script_check_range(L, 2, 1, GFX_HEIGHT);
    uint8_t color = (uint8_t)script_opt_range(L, 3, 0, UINT8_MAX, 0);
    gfx_image_t *image = lua_newuserdatauv(L, sizeof *image + (size_t)width * (size_t)height, 0);
    *image = (gfx_image_t){(uint8_t *)(image + 1), width, height};
    gfx_fill(image, 0, 0, width, height, color);
    if (breezy_push_metatable(L, IMAGE)) {
        lua_newtable(L);
        luaL_setfuncs(L, methods, 0);
        lua_setfield(L, -2, "__index");
    }
    lua_setmetatable(L, -2);
    return 1;
}

static int copy_image(lua_State *L, bool flip_x, bool flip_y) {
    const gfx_image_t *from = luaL_checkudata(L, 1, IMAGE);
    spend_on_pixels(L, from, from->width, from->height);
    gfx_blit(&check_picture(L)->image, check_place(L, 2), check_place(L, 3), from,
             script_opt_range(L, 4, GFX_NONE, UINT8_MAX, GFX_NONE), flip_x, flip_y);
    return 0;
}

static int blit(lua_State *L) {
    return copy_image(L, false, false);
}

static int blit_flipped(lua_State *L) {
    return copy_image(L, lua_toboolean(L, 5), lua_toboolean(L, 6));
}

static int set_palette(lua_State *L) {
    uint32_t rgb = 0;
    for (int i = 2; i <= 4; i++) {
        rgb = rgb << 8 | check_color(L, i);
    }
    gfx_set_color(check_picture(L), check_color(L, 1), rgb);
    return 0;
}

static int show_picture(lua_State *L) {
    script_vm_t *vm = script_vm(L);
    uint32_t since = script_millis(vm);
    check_picture(L);
    bool wanted = gfx_show(&vm->call);
    script_waited(L, since);
    if (!wanted) {
        script_end(L, SHELL_OK, "the picture was sent away");
    }
    return 0;
}

const breezy_function_t breezy_gfx[] = {
    {"mode",
     "(\"150p\" or \"text\"), or (width, height). It opens a picture of 240 x 135, which takes 33 KB, or closes it. A "
     "smaller one, such as 120 x 67, is enlarged.",
     set_mode},
    {"wait_vsync", "(). It shows what was drawn, 30 times a second at most. A tap or a button ends the script here.",
     show_picture},
    {"size", "() -> width, height", target_size},
    {"clear", "([colour])", clear_target},
    {"pixel", "(x, y, colour)", draw_pixel},
    {"hline", "(x, y, width, colour)", draw_hline},
    {"vline", "(x, y, height, colour)", draw_vline},
    {"rect", "(x, y, width, height, colour)", draw_rect},
    {"rectfill", "(x, y, width, height, colour)", draw_filled},
    {"text", "(x, y, text, colour [, background]). It draws one line of ASCII.", draw_text},
    {"text_size", "(text) -> width, height", measure_text},
    {"new_image", "(width, height [, colour]) -> image. It has size to text as methods: image:pixel(x, y, colour).",
     new_image},
    {"blit", "(image, x, y [, transparent_colour])", blit},
    {"blit_flip", "(image, x, y, transparent_colour or nil, flip_x, flip_y)", blit_flipped},
    {"palette", "(colour, red, green, blue)", set_palette},
    {0},
};
