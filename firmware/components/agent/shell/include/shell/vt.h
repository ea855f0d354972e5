// A terminal emulator of 40 by 16 cells, with 16 colours. docs/boards.md lists the sequences that it knows.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "scene_surface.h"

#define VT_COLUMNS 40
#define VT_ROWS 16
#define VT_PARAMETERS 12

typedef struct {
    scene_cell_t cells[VT_ROWS * VT_COLUMNS];
    int column, row;
    int saved_column, saved_row;
    int top, bottom; // the rows that scroll
    uint8_t ink, paper;
    bool bold, reverse;
    bool wrap_due; // the row is full, and the next letter starts another
    bool caret_hidden;

    // The sequence or character that is arriving.
    uint8_t state;
    char prefix; // of a private sequence, or zero
    uint8_t count;
    uint16_t parameters[VT_PARAMETERS];
    uint8_t continuations;

    int changed_from, changed_to; // rows
    scene_surface_t surface;
} vt_t;

void vt_reset(vt_t *vt);

// Takes any bytes, cut anywhere.
void vt_write(vt_t *vt, const void *bytes, size_t size);

// Brings vt->surface up to date with all that was written.
void vt_publish(vt_t *vt);
