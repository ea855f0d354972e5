// What the files of the Telegram channel share.
#pragma once

#include "claw/state.h"
#include "claw/telegram.h"
#include "runtime/http.h"
#include "runtime/text.h"

// reply.c

void reply_begin(claw_telegram_state_t *state);

// Takes the next bytes of a reply into state->reply and state->text. Returns false if they are not JSON.
bool reply_take(claw_telegram_state_t *state, span_t bytes);

// Reports whether the reply was whole.
bool reply_end(claw_telegram_state_t *state);

// api.c

typedef struct {
    const char *method;
    span_t body;
    claw_status_t (*write_body)(void *context, sink_t sink); // in place of body, as claw_http takes it
    void *context;
    uint32_t wait_s; // how long the server may hold the call
    bool (*cancel)(claw_t *claw);
} bot_call_t;

typedef struct {
    claw_status_t status; // CLAW_OK only if the server said ok
    int code;             // of HTTP, or zero
} bot_result_t;

// Makes one call. Its reply is in claw_state(claw)->telegram.reply until the next.
bot_result_t bot_call(claw_t *claw, const bot_call_t *call);

// Keeps why a call failed and what to do, without the token, for the stats command.
void bot_complain(claw_t *claw, bot_result_t result);

// send.c

// Takes text for the next message, with no use of the network.
sink_t send_spool(claw_t *claw);

// Sends what was spooled, in as many messages as it takes, the last with any question's buttons. Returns false if some
// of it did not arrive.
bool send_flush(claw_t *claw, int64_t chat, const claw_question_t *question);

// Sends one short text at once, leaving the spool alone.
void send_notice(claw_t *claw, int64_t chat, const claw_text_t *text);

// question.c

void question_spell(sink_t out, const claw_question_t *question);
void question_buttons(json_writer_t *json, const claw_question_t *question);

// Acts on the button press in the last reply.
void question_pressed(claw_t *claw);

// updates.c

// Waits up to ms for one update and acts on it. Returns false at once if polling is off or resting after a failure.
bool updates_poll(claw_t *claw, uint32_t ms, bool (*cancel)(claw_t *claw));

// Returns how long polling still rests, or zero.
uint32_t updates_rest(claw_t *claw);

// part.c

enum {
    SAY_HELLO,
    SAY_STOPPED,
    SAY_PAUSED,
    SAY_RESUMED,
    SAY_TEXT_ONLY,
    SAY_TOO_LONG,
    SAY_BUSY,
    SAY_NO_STORAGE,
    SAY_COUNT
};

extern const claw_text_t bot_texts[SAY_COUNT + 1];

bool bot_allows(claw_t *claw, int64_t id);
