// Breaking text into pages. One pass breaks a whole card into lines, counts the pages and keeps the lines of the one on
// screen. Every panel uses it, so all come to Allow by the same rule.
#pragma once

#include "page_format.h"

#define PAGE_LINES 14

typedef struct {
    text_line_t line;
    uint32_t color;
    int16_t x, w, y;
    uint8_t role;   // page_role_t
    uint8_t option; // which one it is part of
    bool centred;
    bool opens; // it is the first of its record on this page
    bool ends;  // it is the last of its option
} page_line_t;

typedef struct {
    const page_format_t *format;
    page_line_t lines[PAGE_LINES]; // of the wanted page
    int count;
    int top, bottom;
    int y;
    int filled; // lines on the page that is being filled
    uint16_t page;
    uint16_t wanted;
    uint16_t options_page; // the first that has an option
    uint8_t option;        // being placed
    bool ticks;            // options leave room for one
    bool cut;              // the reason had too little room
} pager_t;

void pager_start(pager_t *pager, const page_format_t *format, uint16_t wanted, int top, int bottom);
void pager_place(pager_t *pager, page_role_t role, span_t text);

// Places a folder and its branch, on one line if they fit there. The compact panel spares no other for the branch.
void pager_place_folder(pager_t *pager, span_t folder, span_t branch);

// Places as much as fits on the page of the agent's reason, which is no part of what is approved.
void pager_place_reason(pager_t *pager, span_t text);

// Places an option, on one page if any is tall enough.
void pager_place_option(pager_t *pager, uint8_t option, span_t label, span_t hint);

uint16_t pager_pages(const pager_t *pager);
