// The page that is on screen of a card, or of an agent's whole answer.
#pragma once

#include "facts.h"
#include "pager.h"

typedef struct {
    position_t position;
    bool options_follow; // none is on this page or an earlier one
} page_shown_t;

// Draws the page between its heading and its buttons, and gives the scene its extent.
page_shown_t page_draw(canvas_t *canvas);

// For page_draw, in page_content.c.

// Places what the dial shows, in the largest type that needs no second page.
void page_lay_out(pager_t *pager, const dial_t *dial);
span_t page_option_label(const dial_t *dial, uint8_t option);
