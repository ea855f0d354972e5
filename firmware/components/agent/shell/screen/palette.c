#include "internal.h"

// The dial's own colours, in ANSI's order.
const uint16_t screen_ansi_colors[16] = {
    RGB565(0x000000), RGB565(0xE04848), RGB565(0x35C46A), RGB565(0xF0B429), RGB565(0x4878F0), RGB565(0xC070E8),
    RGB565(0x30C0D0), RGB565(0xD0D0D8), RGB565(0x707080), RGB565(0xFF7070), RGB565(0x50FF78), RGB565(0xFFE060),
    RGB565(0x80A8FF), RGB565(0xE8A0FF), RGB565(0x78F0FF), RGB565(0xFFFFFF),
};

static uint32_t cube_level(int step) {
    return step == 0 ? 0 : (uint32_t)(55 + 40 * step);
}

uint32_t screen_xterm_color(int index) {
    if (index >= 232) {
        return (uint32_t)(8 + 10 * (index - 232)) * 0x010101u;
    }
    index -= 16;
    return cube_level(index / 36) << 16 | cube_level(index / 6 % 6) << 8 | cube_level(index % 6);
}
