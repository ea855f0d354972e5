// The emulator's cells, and the reading of its bytes.
#include <string.h>

#include "internal.h"

#define ESCAPE 0x1B
#define TAB_STOP 8
#define LARGEST_PARAMETER 9999

enum { VT_TEXT, VT_ESCAPE, VT_CHARSET, VT_CONTROL, VT_STRING };

static int within(int value, int least, int most) {
    return value < least ? least : value > most ? most : value;
}

static void touch_rows(vt_t *vt, int from, int to) {
    vt->changed_from = from < vt->changed_from ? from : vt->changed_from;
    vt->changed_to = to > vt->changed_to ? to : vt->changed_to;
}

static scene_cell_t cell_of(const vt_t *vt, char letter) {
    int ink = vt->bold ? vt->ink | 8 : vt->ink;
    return (scene_cell_t){letter, (uint8_t)(vt->reverse ? ink << 4 | vt->paper : vt->paper << 4 | ink)};
}

void vt_erase(vt_t *vt, int from, int to) {
    for (int i = from; i < to; i++) {
        vt->cells[i] = (scene_cell_t){' ', (uint8_t)(vt->paper << 4 | vt->ink)};
    }
    touch_rows(vt, from / VT_COLUMNS, (to + VT_COLUMNS - 1) / VT_COLUMNS);
}

void vt_scroll(vt_t *vt, int top, int count) {
    int from = top * VT_COLUMNS;
    int to = (vt->bottom + 1) * VT_COLUMNS;
    int gap = within((count < 0 ? -count : count) * VT_COLUMNS, 0, to - from);
    size_t kept = (size_t)(to - from - gap) * sizeof(scene_cell_t);
    if (count > 0) {
        memmove(vt->cells + from, vt->cells + from + gap, kept);
        vt_erase(vt, to - gap, to);
    } else {
        memmove(vt->cells + from + gap, vt->cells + from, kept);
        vt_erase(vt, from, from + gap);
    }
    touch_rows(vt, top, vt->bottom + 1);
}

void vt_move(vt_t *vt, int column, int row) {
    vt->column = within(column, 0, VT_COLUMNS - 1);
    vt->row = within(row, 0, VT_ROWS - 1);
    vt->wrap_due = false;
}

void vt_reset(vt_t *vt) {
    uint32_t revision = vt->surface.revision;
    memset(vt, 0, sizeof *vt);
    vt->ink = 7;
    vt->bottom = VT_ROWS - 1;
    vt->surface = (scene_surface_t){.cells = vt->cells,
                                    .palette = screen_ansi_colors,
                                    .width = VT_COLUMNS * SCENE_CELL_W,
                                    .height = VT_ROWS * SCENE_CELL_H,
                                    .revision = revision};
    vt_erase(vt, 0, VT_ROWS * VT_COLUMNS);
}

// Goes down a row, or up, and scrolls at the region's end.
static void step_row(vt_t *vt, int step) {
    bool at_end = vt->row == (step > 0 ? vt->bottom : vt->top);
    if (at_end) {
        vt_scroll(vt, vt->top, step);
    }
    vt_move(vt, vt->column, at_end ? vt->row : vt->row + step);
}

static void put_letter(vt_t *vt, char letter) {
    if (vt->wrap_due) {
        vt->column = 0;
        step_row(vt, 1);
    }
    vt->cells[vt->row * VT_COLUMNS + vt->column] = cell_of(vt, letter);
    touch_rows(vt, vt->row, vt->row + 1);
    vt->wrap_due = vt->column == VT_COLUMNS - 1;
    vt->column += !vt->wrap_due;
}

// Any character that is not ASCII takes one cell, as a box, and so does a byte that is part of none.
static void take_text(vt_t *vt, uint8_t byte) {
    if ((byte & 0xC0) == 0x80 && vt->continuations > 0) {
        vt->continuations--;
        return;
    }
    vt->continuations = (uint8_t)(utf8_size((char)byte) - 1);
    put_letter(vt, (char)(byte < 0x80 ? byte : 0x7F));
}

static void take_control_character(vt_t *vt, uint8_t byte) {
    vt->continuations = 0;
    if (byte == ESCAPE) {
        vt->state = VT_ESCAPE;
    } else if (byte == 0x18 || byte == 0x1A || (byte == '\a' && vt->state == VT_STRING)) {
        vt->state = VT_TEXT;
    } else if (byte == '\r') {
        vt_move(vt, 0, vt->row);
    } else if (byte == '\n') {
        step_row(vt, 1);
        // A string that nothing ends, as in a binary file, must not swallow the prompt.
        vt->state = vt->state == VT_STRING ? VT_TEXT : vt->state;
    } else if (byte == '\b') {
        vt_move(vt, vt->column - 1, vt->row);
    } else if (byte == '\t') {
        vt_move(vt, (vt->column / TAB_STOP + 1) * TAB_STOP, vt->row);
    }
}

static void take_escaped(vt_t *vt, char letter) {
    vt->state = VT_TEXT;
    if (letter == '[') {
        vt->state = VT_CONTROL;
        vt->prefix = '\0';
        vt->count = 1;
        memset(vt->parameters, 0, sizeof vt->parameters);
    } else if (strchr("]PX^_", letter) != NULL) {
        vt->state = VT_STRING;
    } else if (letter >= ' ' && letter < '0') {
        vt->state = VT_CHARSET;
    } else if (letter == '7' || letter == '8') {
        vt->prefix = '\0';
        vt_control(vt, letter == '7' ? 's' : 'u');
    } else if (letter == 'D' || letter == 'M') {
        step_row(vt, letter == 'D' ? 1 : -1);
    } else if (letter == 'c') {
        vt_reset(vt);
    }
}

static void take_in_sequence(vt_t *vt, char letter) {
    uint16_t *parameter = &vt->parameters[vt->count - 1];
    if (letter >= '0' && letter <= '9') {
        *parameter = (uint16_t)within(*parameter * 10 + letter - '0', 0, LARGEST_PARAMETER);
    } else if (letter == ';' && vt->count < VT_PARAMETERS) {
        vt->count++;
    } else if (letter >= ' ' && letter < '@') {
        vt->prefix = letter; // Anything but a question mark makes the sequence an unknown one.
    } else {
        vt->state = VT_TEXT;
        vt_control(vt, letter);
    }
}

void vt_write(vt_t *vt, const void *bytes, size_t size) {
    for (const uint8_t *byte = bytes; size > 0; byte++, size--) {
        if (*byte < ' ' || *byte == 0x7F) {
            take_control_character(vt, *byte);
        } else if (vt->state == VT_TEXT) {
            take_text(vt, *byte);
        } else if (vt->state == VT_ESCAPE) {
            take_escaped(vt, (char)*byte);
        } else if (vt->state == VT_CONTROL) {
            take_in_sequence(vt, (char)*byte);
        } else if (vt->state == VT_CHARSET) {
            vt->state = VT_TEXT;
        }
    }
}

static void touch_caret(vt_t *vt) {
    if (vt->surface.caret >= 0) {
        touch_rows(vt, vt->surface.caret / VT_COLUMNS, vt->surface.caret / VT_COLUMNS + 1);
    }
}

void vt_publish(vt_t *vt) {
    scene_surface_t *surface = &vt->surface;
    int16_t caret = (int16_t)(vt->caret_hidden ? -1 : vt->row * VT_COLUMNS + vt->column);
    if (caret != surface->caret) {
        touch_caret(vt);
        surface->caret = caret;
        touch_caret(vt);
    }
    if (vt->changed_from < vt->changed_to) {
        surface->changed_from = (uint16_t)(vt->changed_from * SCENE_CELL_H);
        surface->changed_to = (uint16_t)(vt->changed_to * SCENE_CELL_H);
        surface->revision++;
    }
    vt->changed_from = VT_ROWS;
    vt->changed_to = 0;
}
