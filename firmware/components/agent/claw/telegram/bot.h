// What the files of the Telegram channel share.
#pragma once

#include "claw/state.h"
#include "claw/telegram.h"
#include "runtime/http.h"
#include "runtime/text.h"

// Where a message goes.
typedef struct {
    int64_t chat;
    int32_t topic; // or zero
} bot_place_t;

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

// Opens a call's body with its chat and topic.
void bot_begin_body(claw_t *claw, json_writer_t *json, bot_place_t place);

// group.c

// Returns a chat's id, which differs once a group has become a supergroup.
int64_t group_current(claw_t *claw, int64_t chat);

// Notes a group's new id, if the last reply gave one for this chat and the group is allowed.
bool group_follow(claw_t *claw, int64_t chat);

// Finds whether the message in the last reply is meant for the bot, and takes the bot's name off its start. It may make
// calls of its own, and fails if one does.
bot_result_t group_addresses_bot(claw_t *claw, bool *addressed);

// notices.c

uint32_t notices_tick(claw_t *claw, app_t *app);
void notices_configure(claw_t *claw);
bool notices_wait(claw_t *claw); // one is ready to send
void notices_send(claw_t *claw);

// send.c

// Takes text for the next message, with no use of the network.
sink_t send_spool(claw_t *claw);

// Sends what was spooled, in as many messages as it takes. The other two go on with their own text.
void send_flush(claw_t *claw, bot_place_t place);
void send_failure(claw_t *claw, bot_place_t place, const char *failure);
bool send_question(claw_t *claw, bot_place_t place, const claw_question_t *question); // false unless it all arrived

// Sends one short text at once, leaving the spool alone.
void send_notice(claw_t *claw, bot_place_t place, const claw_text_t *text);
claw_status_t send_words(claw_t *claw, bot_place_t place, const char *words);

// question.c

void question_spell(sink_t out, const claw_question_t *question);
void question_buttons(json_writer_t *json, const claw_question_t *question);

// Acts on the button press in the last reply.
void question_pressed(claw_t *claw);

// updates.c

// Waits up to ms for one update and acts on it. Returns false at once if polling is off, rests after a failure, or
// would take longer.
bool updates_poll(claw_t *claw, uint32_t ms, bool (*cancel)(claw_t *claw));

// Returns how long polling still rests, or zero.
uint32_t updates_rest(claw_t *claw);

// module.c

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

// Returns the number that the token starts with.
int64_t bot_id(claw_t *claw);
bool bot_allows(claw_t *claw, int64_t id);
