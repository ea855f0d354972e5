// The firmware's reducer without frames, JSON or a scene around it.
#pragma once

#include "app.h"

#define CORE_SESSIONS 3

typedef struct {
    char type[20];
    char id[2];
    bool stop, prompt, quiet;
} core_action_t;

// It mirrors reference.Outline.
typedef struct {
    uint8_t screen, voice;
    bool connected, awake, routed, sound, toast;
    uint8_t count, sent_count; // either may be past what the arrays hold
    struct {
        uint8_t id, caps, row;
        bool working, asking, focused, targeted, question_row;
    } sessions[CORE_SESSIONS];
    struct {
        uint8_t kind, id;
    } sent[CORE_SESSIONS];
} core_outline_t;

void core_reset(app_t *app);

core_outline_t core_perform(app_t *app, const core_action_t *action);

// Performs each action on the current state, and leaves that as it was.
void core_try(app_t *app, const core_action_t *actions, size_t count, core_outline_t *outlines);

const char *core_screen_name(uint8_t screen);
const char *core_message_name(uint8_t kind);
