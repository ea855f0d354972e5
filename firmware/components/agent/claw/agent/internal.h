// What the files of the agent's loop share. Each function that returns false has said why.
#pragma once

#include "claw/record.h"
#include "claw/state.h"

// texts.c

enum {
    SAY_PROMPT,
    SAY_STOPPED,
    SAY_EMPTY,
    SAY_CUT_SHORT,
    SAY_ROUNDS,
    SAY_LOOPING,
    SAY_HOURLY,
    SAY_DAILY,
    SAY_STORAGE,
    SAY_REPEATED,
    SAY_NOT_RUN,
    SAY_INTERRUPTED,
    SAY_RESULT_CUT,
    SAY_SAFE_MODE,
};

extern const claw_text_t claw_agent_texts[];

// Returns true for CLAW_OK, and otherwise says that storage failed.
bool claw_stored(claw_t *claw, claw_status_t status, sink_t why);

// prompt.c

void claw_write_prompt(claw_t *claw, sink_t sink);

// quota.c

// Counts a request to the model, unless that would pass a cap.
bool claw_quota_permit(claw_t *claw, sink_t why);
void claw_quota_report(claw_t *claw, sink_t out);

// session.c

#define CLAW_SESSIONS CLAW_HOME "/sessions"

// Returns the number of the session in use.
int32_t claw_session_current(claw_t *claw);
void claw_session_path(char path[CLAW_PATH_BYTES], int32_t session);

// Starts a new session, which is empty or carries on with the exchanges that the open transcript replays.
claw_status_t claw_session_start(claw_t *claw, bool carry_on);

// Keeps sessions from filling the storage.
claw_status_t claw_session_tidy(claw_t *claw);

bool claw_session_command(claw_t *claw, span_t rest, sink_t out, sink_t why);

// repair.c

// Makes the current session's transcript ready for a turn, whatever a power cut left of it.
bool claw_transcript_open(claw_t *claw, sink_t why);

// transcript.c

// After a failure the transcript must be opened again.
void claw_transcript_forget(claw_t *claw);
void claw_transcript_write_head(sink_t sink);
claw_status_t claw_transcript_cut(claw_t *claw, uint32_t size);
claw_status_t claw_transcript_add_user(claw_t *claw, span_t text);

// A call that is to be answered.
typedef struct {
    char id[CLAW_NAME_BYTES];
    char name[CLAW_NAME_BYTES];
    claw_extent_t arguments;
} claw_asked_t;

// Finds the next call of a reply, and returns false at the reply's end.
bool claw_next_call(claw_file_t file, uint32_t *offset, claw_asked_t *asked);
claw_status_t claw_transcript_add_result(claw_t *claw, const claw_asked_t *asked, span_t text, bool error);

// Once the replayed exchanges outgrow the budget, moves the start of replay past the oldest. The turn that is running
// always stays, and so does an unfinished one before it.
void claw_transcript_fit(claw_t *claw, uint32_t budget);

// Drops the older half, and may drop an unfinished turn.
void claw_transcript_halve(claw_t *claw);

// turn.c

bool claw_turn(claw_t *claw, sink_t out, sink_t why);

// command.c, command_*.c

extern const claw_command_t claw_agent_commands[];

bool claw_config_command(claw_t *claw, span_t rest, sink_t out, sink_t why);
bool claw_text_command(claw_t *claw, span_t rest, sink_t out, sink_t why);

// module.c

extern const claw_module_t claw_agent_module;

// default_modules.c

// The modules that every resident agent has. It ends with NULL.
extern const claw_module_t *const claw_default_modules[];
