// What the agent may learn of the dial's other sessions, and do to them. It has no way to answer one's request.
#pragma once

#include "dial_state.h"
#include "runtime/module.h"

#define CLAW_WATCHED 24 // sessions, those that have left included
#define CLAW_EVENTS 48

typedef struct {
    uint32_t key; // a checksum of its id
    uint8_t last; // the event that it is in
    char name[35];
} claw_watched_t;

typedef struct {
    uint32_t at; // by the dial's clock
    uint8_t watched, event;
} claw_event_t;

// What has happened to the sessions. Only the dial's task touches it.
typedef struct {
    claw_watched_t watched[CLAW_WATCHED];
    claw_event_t events[CLAW_EVENTS]; // oldest first
    uint8_t count;
    bool dropped; // an older event found no room
} claw_history_t;

typedef enum {
    CLAW_QUERY_NONE,
    CLAW_QUERY_LIST,
    CLAW_QUERY_MAY_PROMPT, // finds the session that the text names
    CLAW_QUERY_MAY_STOP,
    CLAW_QUERY_PROMPT, // acts on the session that was found
    CLAW_QUERY_STOP,
} claw_query_kind_t;

// A question from the agent's task to the dial's, which answers under the lock. The answer is a text in the card
// buffer: the list, or else why nothing can be done. It is empty after success.
typedef struct {
    claw_query_kind_t kind; // CLAW_QUERY_NONE once it is answered
    bool texts;             // the list has the sessions' own words
    uint32_t minutes;       // of history in the list
    const char *text;       // a name, or a prompt

    // The session that was found.
    char id[LIMIT_ID_BYTES + 1];
    uint8_t source;
    uint32_t turn_began;
} claw_query_t;

extern const claw_module_t claw_sessions_module;
