// The emulator's control sequences, which start with ESC [.
#include <string.h>

#include "internal.h"

static int nearest_ansi_color(uint32_t rgb) {
    int nearest = 0;
    int least = INT32_MAX;
    for (int i = 0; i < 16; i++) {
        int red = (int)(rgb >> 16 & 0xFF) - (screen_ansi_colors[i] >> 8 & 0xF8);
        int green = (int)(rgb >> 8 & 0xFF) - (screen_ansi_colors[i] >> 3 & 0xFC);
        int blue = (int)(rgb & 0xFF) - (screen_ansi_colors[i] << 3 & 0xF8);
        int distance = red * red + green * green + blue * blue;
        nearest = distance < least ? i : nearest;
        least = distance < least ? distance : least;
    }
    return nearest;
}

// Reads what follows 38 or 48, and returns how many parameters that was.
static int read_rich_color(const uint16_t *rest, int count, uint8_t *color) {
    if (count >= 2 && rest[0] == 5) {
        int index = rest[1] & 0xFF;
        *color = (uint8_t)(index < 16 ? index : nearest_ansi_color(screen_xterm_color(index)));
        return 2;
    }
    if (count >= 4 && rest[0] == 2) {
        *color = (uint8_t)nearest_ansi_color((rest[1] & 0xFFu) << 16 | (rest[2] & 0xFFu) << 8 | (rest[3] & 0xFFu));
        return 4;
    }
    return count;
}

static void set_rendition(vt_t *vt) {
    for (int i = 0; i < vt->count; i++) {
        int code = vt->parameters[i];
        int tens = code / 10;
        uint8_t *color = tens == 3 || tens == 9 ? &vt->ink : &vt->paper;
        if (code == 0) {
            vt->ink = 7;
            vt->paper = 0;
            vt->bold = vt->reverse = false;
        } else if (code == 1 || code == 22) {
            vt->bold = code == 1;
        } else if (code == 7 || code == 27) {
            vt->reverse = code == 7;
        } else if (code == 38 || code == 48) {
            i += read_rich_color(vt->parameters + i + 1, vt->count - i - 1, color);
        } else if (code == 39 || code == 49) {
            *color = code == 39 ? 7 : 0;
        } else if ((tens == 3 || tens == 4 || tens == 9 || tens == 10) && code % 10 < 8) {
            *color = (uint8_t)(code % 10 + (tens >= 9 ? 8 : 0));
        }
    }
}

// There is no memory for a second screen, so going to it and coming back both clear this one.
static void set_private_mode(vt_t *vt, bool on) {
    for (int i = 0; i < vt->count; i++) {
        if (vt->parameters[i] == 25) {
            vt->caret_hidden = !on;
        } else if (vt->parameters[i] == 1049) {
            vt_erase(vt, 0, VT_ROWS * VT_COLUMNS);
            vt_move(vt, 0, 0);
        }
    }
}

// Erases from the caret to the end of some cells, from their start to the caret, or all of them.
static void erase_around_caret(vt_t *vt, int from, int to) {
    int caret = vt->row * VT_COLUMNS + vt->column;
    if (vt->parameters[0] <= 2) {
        vt_erase(vt, vt->parameters[0] == 0 ? caret : from, vt->parameters[0] == 1 ? caret + 1 : to);
    }
}

// Inserts, deletes or erases letters at the caret.
static void edit_row(vt_t *vt, char final, int count) {
    int caret = vt->row * VT_COLUMNS + vt->column;
    int left = VT_COLUMNS - vt->column;
    count = count < left ? count : left;
    size_t moved = (size_t)(left - count) * sizeof(scene_cell_t);
    if (final == '@') {
        memmove(vt->cells + caret + count, vt->cells + caret, moved);
    } else if (final == 'P') {
        memmove(vt->cells + caret, vt->cells + caret + count, moved);
        caret += left - count;
    }
    vt_erase(vt, caret, caret + count);
}

static void set_region(vt_t *vt, int top) {
    int bottom = vt->parameters[1] > 0 && vt->parameters[1] < VT_ROWS ? vt->parameters[1] - 1 : VT_ROWS - 1;
    if (top < bottom) {
        vt->top = top;
        vt->bottom = bottom;
        vt_move(vt, 0, 0);
    }
}

void vt_control(vt_t *vt, char final) {
    int n = vt->parameters[0] > 0 ? vt->parameters[0] : 1;
    if (vt->prefix != '\0') {
        if (vt->prefix == '?' && (final == 'h' || final == 'l')) {
            set_private_mode(vt, final == 'h');
        }
        return;
    }
    switch (final) {
    case 'A':
    case 'B':
        vt_move(vt, vt->column, vt->row + (final == 'A' ? -n : n));
        break;
    case 'C':
    case 'D':
        vt_move(vt, vt->column + (final == 'D' ? -n : n), vt->row);
        break;
    case 'G':
        vt_move(vt, n - 1, vt->row);
        break;
    case 'd':
        vt_move(vt, vt->column, n - 1);
        break;
    case 'H':
    case 'f':
        vt_move(vt, vt->parameters[1] - 1, n - 1);
        break;
    case 'J':
        erase_around_caret(vt, 0, VT_ROWS * VT_COLUMNS);
        break;
    case 'K':
        erase_around_caret(vt, vt->row * VT_COLUMNS, (vt->row + 1) * VT_COLUMNS);
        break;
    case '@':
    case 'P':
    case 'X':
        edit_row(vt, final, n);
        break;
    case 'L':
    case 'M':
        if (vt->row >= vt->top && vt->row <= vt->bottom) {
            vt_scroll(vt, vt->row, final == 'M' ? n : -n);
        }
        break;
    case 'r':
        set_region(vt, n - 1);
        break;
    case 's':
        vt->saved_column = vt->column;
        vt->saved_row = vt->row;
        break;
    case 'u':
        vt_move(vt, vt->saved_column, vt->saved_row);
        break;
    case 'm':
        set_rendition(vt);
        break;
    default:
        break;
    }
}
