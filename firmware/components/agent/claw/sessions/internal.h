// All of this runs on the dial's task.
#pragma once

#include "app.h"
#include "claw/state.h"

// history.c

// Notes what has changed since the last call.
void history_watch(claw_history_t *history, const dial_t *dial);
void history_write(const claw_history_t *history, const dial_t *dial, uint32_t minutes, sink_t out);

// Returns words such as "failed" for what a session is in.
const char *history_state_of(const dial_session_t *session);

// query.c

// Answers the agent's query, if there is one.
void query_serve(claw_t *claw, app_t *app);
