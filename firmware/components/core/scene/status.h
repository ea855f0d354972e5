// The parts of the Overview, the tile and the inbox that both layouts draw alike.
#pragma once

#include "facts.h"
#include "text.h"

// Draws how many sessions are in each state, on up to three centred lines, and returns where they end.
int status_tally(canvas_t *canvas, const text_style_t *style, int y);

// Draws the line under a tile's name: the notice or the outcome, and then the meters.
void status_line(canvas_t *canvas, const dial_session_t *session, const text_style_t *style, int y);

// Draws a recap or a row's text. If the turn ended on a question, it is the start that is cut.
void status_text(canvas_t *canvas, const dial_session_t *session, span_t text, const text_style_t *style, int y,
                 int most_lines);

// Draws a row of a tile's buttons. Those that do not fit wait behind a last one, Others.
void status_buttons(canvas_t *canvas, const dial_session_t *session, rect_t row);

// Returns "Next (2)" if other sessions have requests open, or nothing.
phrase_t status_next(const dial_t *dial);
