// The memory of the Telegram channel. It starts as all zeroes.
#pragma once

#include "contract_limits.h"
#include "json_path.h"
#include "runtime/file.h"
#include "runtime/job.h"

// What matters of one reply from the server. An absent field is zero or empty.
typedef struct {
    bool ok;
    bool updated;  // it held an update
    bool too_long; // whose text did not fit
    bool media;    // it is a picture, a voice note or the like
    bool in_topic;
    bool quotes_topic; // the message that it replies to is only the start of its topic
    int64_t retry_after;
    int64_t members; // of a group
    int64_t sent;    // the id of a message that was sent
    int64_t update, chat, sender;
    int64_t thread;
    int64_t quoted_sender;
    int64_t moved_from, moved_to; // a group gets a new id when it becomes a supergroup
    char press[24];               // the id of a button press
    char data[24];                // of that button
    char description[120];
} claw_telegram_reply_t;

typedef struct {
    json_path_t path;
    uint8_t updates; // that have begun, counted up to 2
    char digits[24];
    text_buffer_t value;
} claw_telegram_parser_t;

// A session that needs the person.
typedef struct {
    uint32_t key; // a checksum of the session and its need; zero in a free entry
    uint32_t since;
    bool told;
} claw_need_t;

// The dial's task writes a notice, and the agent's sends it. Both hold the lock.
typedef struct {
    claw_need_t needs[LIMIT_SESSIONS];
    uint32_t after_ms; // zero while notices are off
    uint32_t listed;   // a bit for each need that the text names
    uint32_t failed_at;
    bool failed; // the last notice found no server
    char text[320];
} claw_telegram_notices_t;

typedef struct {
    claw_telegram_parser_t parser;
    claw_telegram_reply_t reply;
    char text[CLAW_JOB_BYTES + 1]; // of the last update, or the start of what is spooled
    claw_telegram_notices_t notices;
    char name[33]; // the bot's, once it is known
    char url[384];
    char problem[160]; // why the last call failed
    claw_writer_t spool;
    uint32_t answer_at; // where the transcript has what is spooled, or zero
    uint16_t held;      // bytes spooled in text
    bool spooling;
    bool outgrown; // there are more
    bool enabled;
    uint8_t failures; // polls in a row
    uint32_t rested_from, rest_ms;
    uint32_t polled_at; // when the last poll ended
    int64_t polled_offset;
    int64_t stranger; // the last id that was turned away
    int64_t asked;    // the chat that has live buttons, or zero
    int64_t question; // the message that they are on
} claw_telegram_state_t;
