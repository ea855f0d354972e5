// The latest changes in the other sessions' states. It keeps their names, and none of their words.
#include <string.h>

#include "crc.h"
#include "internal.h"

// EVENT_GONE is zero, so that an unused place is free.
enum { EVENT_GONE, EVENT_IDLE, EVENT_WORKING, EVENT_WAITING, EVENT_DONE, EVENT_QUESTION, EVENT_FAILED, EVENT_STOPPED };

static const char *const event_names[] = {
    [EVENT_GONE] = "left the dial", [EVENT_IDLE] = "idle",
    [EVENT_WORKING] = "working",    [EVENT_WAITING] = "waiting for the user",
    [EVENT_DONE] = "finished",      [EVENT_QUESTION] = "ended on a question",
    [EVENT_FAILED] = "failed",      [EVENT_STOPPED] = "stopped",
};

static uint8_t event_of(const dial_session_t *session) {
    static const uint8_t outcomes[] = {
        [DIAL_OUTCOME_NONE] = EVENT_IDLE,         [DIAL_OUTCOME_DONE] = EVENT_DONE,
        [DIAL_OUTCOME_QUESTION] = EVENT_QUESTION, [DIAL_OUTCOME_FAILED] = EVENT_FAILED,
        [DIAL_OUTCOME_STOPPED] = EVENT_STOPPED,   [DIAL_OUTCOME_STOPPING] = EVENT_WORKING,
    };
    return dial_is_waiting(session) ? EVENT_WAITING : session->working ? EVENT_WORKING : outcomes[session->outcome];
}

const char *history_state_of(const dial_session_t *session) {
    return event_names[event_of(session)];
}

static void drop_event(claw_history_t *history, size_t index) {
    memmove(&history->events[index], &history->events[index + 1], (--history->count - index) * sizeof(claw_event_t));
    history->dropped = true;
}

// A full history gives up the oldest of the routine events first, so that a busy session cannot hide a failure.
static void add_event(claw_history_t *history, claw_event_t event) {
    if (history->count == CLAW_EVENTS) {
        size_t index = 0;
        while (index < CLAW_EVENTS && history->events[index].event == EVENT_FAILED) {
            index++;
        }
        drop_event(history, index % CLAW_EVENTS);
    }
    history->events[history->count++] = event;
}

static void note_state(claw_history_t *history, size_t place, uint8_t event, uint32_t now) {
    claw_watched_t *watched = &history->watched[place];
    if (event != watched->last && event != EVENT_IDLE && event != EVENT_WORKING) {
        add_event(history, (claw_event_t){now, (uint8_t)place, event});
    }
    watched->last = event;
}

// Returns CLAW_WATCHED if the session is new.
static size_t find_watched(const claw_history_t *history, uint32_t key) {
    size_t place = 0;
    while (place < CLAW_WATCHED && history->watched[place].key != key) {
        place++;
    }
    return place;
}

// Takes the place of a session that has left, whose events go with it. One that failed, or left lately, goes last.
static size_t take_place(claw_history_t *history) {
    _Static_assert(CLAW_WATCHED > LIMIT_SESSIONS, "some place is free");
    size_t worth[CLAW_WATCHED] = {0};
    for (size_t index = 0; index < history->count; index++) {
        size_t *of = &worth[history->events[index].watched];
        *of = index + 1 + (*of > CLAW_EVENTS || history->events[index].event == EVENT_FAILED ? CLAW_EVENTS : 0);
    }
    size_t place = 0;
    for (size_t other = 1; other < CLAW_WATCHED; other++) {
        bool better = history->watched[place].last != EVENT_GONE || worth[other] < worth[place];
        place = history->watched[other].last == EVENT_GONE && better ? other : place;
    }
    for (size_t index = history->count; index-- > 0;) {
        if (history->events[index].watched == place) {
            drop_event(history, index);
        }
    }
    return place;
}

void history_watch(claw_history_t *history, const dial_t *dial) {
    uint32_t keys[LIMIT_SESSIONS] = {0};
    uint32_t here = 0; // a bit for each place
    for (int i = 0; i < dial->count; i++) {
        keys[i] = crc32_update(CRC32_START, dial->sessions[i].id, strlen(dial->sessions[i].id));
        here |= 1u << find_watched(history, keys[i]);
    }
    for (size_t place = 0; place < CLAW_WATCHED; place++) {
        if ((here >> place & 1) == 0) {
            note_state(history, place, EVENT_GONE, dial->now);
        }
    }
    for (int i = 0; i < dial->count; i++) {
        const dial_session_t *session = &dial->sessions[i];
        if (session->source == DIAL_SOURCE_RESIDENT) {
            continue;
        }
        size_t place = find_watched(history, keys[i]);
        place = place < CLAW_WATCHED ? place : take_place(history);
        history->watched[place].key = keys[i];
        utf8_copy(history->watched[place].name, sizeof history->watched[place].name, span_of(session->name));
        note_state(history, place, event_of(session), dial->now);
    }
}

void history_write(const claw_history_t *history, const dial_t *dial, uint32_t minutes, sink_t out) {
    size_t index = history->count;
    sink_print(out, "In the last %u min, newest first:\n", (unsigned)minutes);
    for (; index > 0 && (dial->now - history->events[index - 1].at) / 60000 < minutes; index--) {
        const claw_event_t *event = &history->events[index - 1];
        sink_print(out, "%u min ago, %s: %s\n", (unsigned)((dial->now - event->at) / 60000),
                   history->watched[event->watched].name, event_names[event->event]);
    }
    sink_print(out, "%s", index == history->count ? "nothing\n" : "");
    sink_print(out, "%s", history->dropped ? "(Only the latest events and the failures are kept.)\n" : "");
}
