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
    int64_t retry_after;
    int64_t sent; // the id of a message that was sent
    int64_t update, chat, sender;
    char press[24]; // the id of a button press
    char data[24];  // of that button
    char description[120];
} claw_telegram_reply_t;

typedef struct {
    json_path_t path;
    uint8_t updates; // that have begun, counted up to 2
    char digits[24];
    text_buffer_t value;
} claw_telegram_parser_t;

typedef struct {
    claw_telegram_parser_t parser;
    claw_telegram_reply_t reply;
    char text[CLAW_JOB_BYTES + 1]; // of the last update
    char url[384];
    char problem[160]; // why the last call failed
    claw_writer_t spool;
    bool spooling;
    bool enabled;
    uint8_t failures; // polls in a row
    uint32_t rested_from, rest_ms;
    int64_t stranger; // the last id that was turned away
    int64_t asked;    // the chat that has live buttons, or zero
    int64_t question; // the message that they are on
} claw_telegram_state_t;
