// What the tile's files share. All of it runs on the dial's task.
#pragma once

#include "claw.h"
#include "runtime/queue.h"
#include "runtime/tile.h"

// tile.c

// Gives the dial a message about the agent's session.
void claw_tile_tell(app_t *app, const char *t, message_t *message);

// card.c

// Opens or closes the agent's request on the dial. The lock is held.
void claw_tile_sync_question(claw_t *claw, app_t *app);
void claw_tile_serve_card(claw_t *claw, app_t *app, const effect_t *get);
void claw_tile_answer(claw_t *claw, const effect_t *answer);

// console.c

// Takes claw.request and claw.stop, and returns false for any other message.
bool claw_console_receive(claw_t *claw, app_t *app, const message_t *message);

// Sends the computer any output that waits.
void claw_console_flush(claw_t *claw, app_t *app);
