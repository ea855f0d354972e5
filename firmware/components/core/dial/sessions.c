// Sessions arriving and leaving.
#include <string.h>

#include "internal.h"

// A source can add this many sessions before the others have made more room.
#define SPARE_PLACES 2

// Adds an empty session in front of another, or last, and returns its index.
static int insert_session(dial_t *dial, int before) {
    int index = before == DIAL_NONE ? dial->count : before;
    memmove(&dial->sessions[index + 1], &dial->sessions[index], (size_t)(dial->count - index) * sizeof(dial_session_t));
    memset(&dial->sessions[index], 0, sizeof dial->sessions[index]);
    dial->count++;
    dial->had_session = true;
    dial->focus += index <= dial->focus;
    dial->voice.target += dial->voice.phase != DIAL_VOICE_OFF && index <= dial->voice.target;
    if (before != DIAL_NONE && dial->screen == DIAL_INBOX) {
        screen_new_view(dial); // as in session_remove
    }
    return index;
}

void session_announce(dial_t *dial, uint8_t source, const message_t *message) {
    dial_source_t *from = &dial->sources[source];
    from->listed++;
    int index = dial_find(dial, source, message->id);
    if (index == DIAL_NONE) {
        if (dial->count == LIMIT_SESSIONS) {
            from->overflowed = true;
            return;
        }
        from->overflowed = from->overflowed && from->listing;
        index = insert_session(dial, dial_find(dial, source, message->before));
    }
    dial_session_t *session = &dial->sessions[index];
    utf8_copy(session->id, sizeof session->id, message->id);
    utf8_copy(session->name, sizeof session->name, message->name);
    utf8_copy(session->harness, sizeof session->harness, message->harness);
    message_copy_details(message, &session->details);
    session->rev = (uint32_t)message->rev;
    session->source = source;
    session->caps = message->caps;
    session->listed = true;
    if (dial->focus == DIAL_NONE) {
        screen_focus(dial, index);
    }
}

void session_remove(dial_t *dial, int index) {
    bool gives_way = screen_shows(dial, index) && dial->screen != DIAL_AGENT;
    if (gives_way && dial->screen == DIAL_QUESTION) {
        request_note_withdrawn(dial, span_of(""));
    }
    if (dial->voice.phase != DIAL_VOICE_OFF && dial->voice.target == index) {
        dial->voice = (dial_voice_t){0};
    }
    dial->voice.target -= index < dial->voice.target;
    screen_move_buttons(dial);
    // A inbox row's control names its session by index, and those are about to shift.
    if (index == dial->focus || dial->screen == DIAL_INBOX) {
        screen_new_view(dial);
    }
    dial->count--;
    memmove(&dial->sessions[index], &dial->sessions[index + 1], (size_t)(dial->count - index) * sizeof(dial_session_t));
    if (dial->count == 0) {
        dial->focus = DIAL_NONE;
    } else {
        dial->focus = (dial->focus - (index < dial->focus)) % dial->count;
    }
    if (gives_way) {
        screen_show_tile(dial);
    }
}

static void unlist_all(dial_t *dial, uint8_t source) {
    for (int i = 0; i < dial->count; i++) {
        if (dial->sessions[i].source == source) {
            dial->sessions[i].listed = false;
        }
    }
}

static void remove_unlisted(dial_t *dial, uint8_t source) {
    for (int i = 0; i < dial->count;) {
        if (dial->sessions[i].source == source && !dial->sessions[i].listed) {
            session_remove(dial, i);
        } else {
            i++;
        }
    }
}

void session_begin_roster(dial_t *dial, uint8_t source) {
    dial_source_t *from = &dial->sources[source];
    from->listing = true;
    from->overflowed = false;
    from->listed = 0;
    unlist_all(dial, source);
}

void session_end_roster(dial_t *dial, uint8_t source, int64_t total) {
    dial_source_t *from = &dial->sources[source];
    bool whole = from->listing && from->listed == total;
    from->listing = false;
    if (whole) {
        remove_unlisted(dial, source);
    }
    // With no room even now, asking again would only bring the same roster for ever.
    if (!whole || (from->overflowed && dial->count < LIMIT_SESSIONS)) {
        effect_send(dial, EFFECT_LIST, NULL)->source = source;
    }
}

void dial_lose_source(dial_t *dial, uint8_t source) {
    if (!dial->sources[source].connected) {
        return;
    }
    dial->sources[source] = (dial_source_t){0};
    overview_forget(dial, source);
    bool cable = source == DIAL_SOURCE_USB;
    bool shows_another = screen_shows(dial, dial->focus) && dial_focused(dial)->source != source;
    unlist_all(dial, source);
    remove_unlisted(dial, source);
    dial->notice.shown = dial->notice.shown && !cable; // The requests may well go on waiting.
    if (!shows_another && (cable || !dial_is_connected(dial))) {
        screen_show(dial, DIAL_OVERVIEW);
    } else if (source == dial->voice_hub) {
        voice_close(dial);
    }
}

void dial_move_source(dial_t *dial, uint8_t from, uint8_t to) {
    for (int i = dial->count - 1; i >= 0; i--) {
        if (dial->sessions[i].source == to && dial_find(dial, from, span_of(dial->sessions[i].id)) != DIAL_NONE) {
            session_remove(dial, i);
        }
    }
    for (int i = 0; i < dial->count; i++) {
        if (dial->sessions[i].source == from) {
            dial->sessions[i].source = to;
        }
    }
    dial->sources[from] = (dial_source_t){0};
    overview_forget(dial, from);
    if (from == dial->voice_hub && dial->voice.phase != DIAL_VOICE_OFF) {
        voice_close(dial);
        dial_toast(dial, span_of("The link changed. Say it again"));
    }
}

int dial_count(const dial_t *dial, uint8_t source) {
    int count = 0;
    for (int i = 0; i < dial->count; i++) {
        count += dial->sessions[i].source == source;
    }
    return count;
}

int dial_reserved(const dial_t *dial, uint8_t source) {
    int reserved = dial->sources[DIAL_SOURCE_RESIDENT].connected;
    int sharers = 1;
    for (int other = 0; other < DIAL_SOURCE_RESIDENT; other++) {
        sharers += other != source && dial->sources[other].connected;
    }
    int share = (LIMIT_SESSIONS - reserved + sharers - 1) / sharers;
    for (int other = 0; other < DIAL_SOURCE_RESIDENT; other++) {
        if (other != source && dial->sources[other].connected) {
            int wanted = dial_count(dial, (uint8_t)other) + SPARE_PLACES;
            reserved += dial->sources[other].overflowed || wanted > share ? share : wanted;
        }
    }
    return reserved;
}
