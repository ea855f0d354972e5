// The reducer: messages, input and time become state and effects, by the rules of docs/contributing/rules.md.
// Move the clock with dial_advance before any other call, and empty dial->effects after each.
#pragma once

#include "dial_state.h"
#include "message.h"

// Time.

void dial_init(dial_t *dial, uint32_t now);

// Sets the clock and applies whatever has timed out.
void dial_advance(dial_t *dial, uint32_t now);

// Returns the milliseconds until dial_advance next has something to do, or UINT32_MAX.
uint32_t dial_next_timer(const dial_t *dial);

// These three are what the timers do, for diagnostics that cannot wait.
void dial_lose_source(dial_t *dial, uint8_t source);
void dial_sleep(dial_t *dial);
void dial_stop_routing(dial_t *dial);

// Messages.

typedef enum { DIAL_ACCEPTED, DIAL_UNKNOWN, DIAL_REFUSED } dial_receipt_t;

// Notes that a source is alive.
void dial_note_alive(dial_t *dial, uint8_t source);

// Handles a message about the link, sessions, requests or voice. One that changes nothing is still accepted.
dial_receipt_t dial_receive(dial_t *dial, uint8_t source, const message_t *message);

// Returns true, once, after the person has sent a recording to the resident agent.
bool dial_claim_recording(dial_t *dial);

// Sums up a source's sessions, as docs/contributing/device-link.md defines.
uint32_t dial_digest(const dial_t *dial, uint8_t source);
uint32_t dial_revs(const dial_t *dial, uint8_t source);

// Returns how many session slots a source must leave free for the others. Each other source gets what it uses plus
// two, up to an equal share.
int dial_reserved(const dial_t *dial, uint8_t source);
int dial_count(const dial_t *dial, uint8_t source);

// Gives a source's sessions to another as they stand, with any open card, and disconnects it.
void dial_move_source(dial_t *dial, uint8_t from, uint8_t to);

// Reports whether a text can be the id of a session or a request.
bool dial_is_id(span_t id);

// Returns the index of a source's session, or DIAL_NONE.
int dial_find(const dial_t *dial, uint8_t source, span_t id);

// These act on a session with no check, for a caller that has had the person's consent.
void dial_stop_turn(dial_t *dial, int index);
void dial_send_prompt(dial_t *dial, int index);

// Input.

typedef struct {
    int x, y;
    point_t raw; // before the touch map
    bool down;
    dial_control_t control; // what the scene on screen has there
    bool injected;
} dial_touch_t;

void dial_touch(dial_t *dial, dial_touch_t touch);
void dial_push(dial_t *dial, bool right, bool down, bool injected);

// Forgets the finger and both pushers.
void dial_release(dial_t *dial);

// Gestures, once recognised.
typedef enum {
    DIAL_LEFT,
    DIAL_RIGHT,
    DIAL_ENTER,
    DIAL_BACK,
    DIAL_TAP_ANYWHERE,
    DIAL_PULL_DOWN, // from the top edge
    DIAL_PULL_UP,   // from the bottom edge
} dial_gesture_t;

// Notes that the person is there. Returns false if the dial was asleep, since such input only wakes it.
bool dial_wake(dial_t *dial);

// These act at once, with no guard. They do nothing where the screen has no use for them.
void dial_handle_gesture(dial_t *dial, dial_gesture_t gesture);
void dial_handle_control(dial_t *dial, dial_control_t control);

// Answers the open request with Allow or with every first option, unread. Only diagnostics may.
void dial_answer_unread(dial_t *dial);

// Keys and buttons without touch. The app reads them, since it takes the scene to say what the next control is.

// Begins a press. It counts if dial_input_counts holds when it takes effect.
dial_origin_t dial_begin_input(dial_t *dial, bool injected);
bool dial_input_counts(dial_t *dial, const dial_origin_t *origin);

// Makes input that has already begun stop counting.
void dial_interrupt(dial_t *dial);

// Moves the highlight. With no control it goes back to where the screen starts it.
void dial_point(dial_t *dial, dial_control_t control);
void dial_turn_page(dial_t *dial, int step);

// Notes whether keys now go to a guest. It changes nothing while a card is up.
void dial_note_typing(dial_t *dial, bool elsewhere);

// Drops a key that was typed while a card covered the draft or the guest.
void dial_miss_key(dial_t *dial);

// Ends the guard on the screen after a card.
void dial_end_guard(dial_t *dial);

// Frees the keys. A card's guard starts again.
void dial_resume_keys(dial_t *dial);

// These work on the open draft. Closing keeps its text for that session.
void dial_draft_add(dial_t *dial, char letter);
void dial_draft_erase(dial_t *dial, size_t letters);
void dial_draft_recall(dial_t *dial);
void dial_draft_close(dial_t *dial);
void dial_draft_send(dial_t *dial);

// These work while dial_card_takes_keys.
void dial_words_add(dial_t *dial, char letter);
void dial_words_erase(dial_t *dial, size_t letters);

// The display.

void dial_toast(dial_t *dial, span_t text);

// Takes the extent of a scene just built. Returns true if that changed the state, so that it must be built again.
bool dial_measured(dial_t *dial, dial_extent_t extent);

// Notes that the scene of the current state is on screen, and whether all of it is.
void dial_presented(dial_t *dial, bool whole);

// Lengthens a guard that has just begun by the time that its card took to reach the panel.
void dial_drawing_took(dial_t *dial, uint32_t ms);

// Takes the battery's charge in percent, or -1 with no reading.
void dial_battery(dial_t *dial, int percent, bool charging, bool plugged);

// Gives up a recording that could not be passed on whole.
void dial_lose_recording(dial_t *dial);
