// Breaking a card into pages. One pass breaks the whole card into lines, counts the pages and keeps the lines of the
// one on screen. Both layouts use it, so both come to Allow by the same rule.
#pragma once

#include "text.h"

#define PAGE_LINES 8

typedef struct {
    int top, bottom;
    int gap; // between records
    text_style_t (*style)(char tag);
    int (*padding)(char tag); // above and below a record
} page_format_t;

typedef struct {
    text_line_t line;
    uint32_t color;
    int16_t y;
    char tag;
    uint8_t option; // which one it is part of, in a question
    bool opens;     // it is the first of its record on this page
} page_line_t;

typedef struct {
    const page_format_t *format;
    page_line_t lines[PAGE_LINES]; // of the wanted page
    int count;
    int bottom; // of the wanted page's content
    uint16_t wanted;
    uint16_t page; // being filled
    int y;
    int filled; // lines on that page
    uint8_t option;
} pager_t;

void pager_start(pager_t *pager, const page_format_t *format, const dial_t *dial);

// These place the open card: an approval or its Always confirmation, or the question that it has got to.
dial_extent_t pager_place_approval(pager_t *pager, const dial_t *dial);
dial_extent_t pager_place_question(pager_t *pager, const dial_t *dial);

// Reports whether a record is set in the monospaced face, on a panel.
bool pager_has_panel(char tag);

// Returns how many lines, from one that opens a record, are of that record.
int pager_record_lines(const pager_t *pager, int first);
