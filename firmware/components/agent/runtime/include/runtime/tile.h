// The agent's task showing things on the dial. The dial's task does the work at its next tick.
#pragma once

#include "runtime/state.h"

#define CLAW_SESSION_ID "claw:agent"

// Gives the agent a tile, or takes it away. It has one in any case while it asks something.
void claw_tile_set_visible(claw_t *claw, bool visible);

// Starts a turn on the tile. A quiet one files no row in the inbox.
void claw_tile_begin(claw_t *claw, bool quiet);

// Says how the turn stands, with a line of text. Here and in a notice, credentials are masked.
void claw_tile_show(claw_t *claw, claw_phase_t phase, const char *text);

void claw_tile_notice(claw_t *claw, const char *text);
