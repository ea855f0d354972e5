// Everything the dial knows. The reducer (dial.h) writes it and the scene reads it. It holds no pointers, so a
// copy is a snapshot. Times are 32-bit milliseconds that wrap: compare only their differences.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "calibration.h"
#include "card.h"
#include "contract_messages.h"
#include "effect.h"
#include "finger.h"
#include "pushers.h"
#include "selftest.h"

#define DIAL_WIDTH 468
#define DIAL_HEIGHT 466

// What a person holds. The last two have the compact panel, and no touch.
typedef enum { DIAL_FORM_ROUND, DIAL_FORM_KEYBOARD, DIAL_FORM_BUTTONS } dial_form_t;

#define DIAL_COMPACT_WIDTH 240
#define DIAL_COMPACT_HEIGHT 135

// Sessions come from sources. Each source sees and loses only its own.
#define DIAL_SOURCES (LIMIT_EXCHANGE_CLIENTS + 2)
#define DIAL_SOURCE_USB 0
#define DIAL_SOURCE_WIFI 1                      // the first of LIMIT_EXCHANGE_CLIENTS
#define DIAL_SOURCE_RESIDENT (DIAL_SOURCES - 1) // lives on the device itself

// A session index that names no session.
#define DIAL_NONE (-1)

typedef enum {
    DIAL_OVERVIEW,
    DIAL_AGENT,
    DIAL_QUESTION,
    DIAL_INBOX,
    DIAL_CONFIRM,
    DIAL_VOICE,
    DIAL_SETTINGS,
    DIAL_ANSWER,
} dial_screen_t;

enum { DIAL_CAN_ANSWER = 1, DIAL_CAN_APPROVE = 2, DIAL_CAN_STOP = 4, DIAL_CAN_PROMPT = 8 };

typedef enum { DIAL_ROW_NONE, DIAL_ROW_DONE, DIAL_ROW_QUESTION } dial_row_t;

// How an idle session's last turn ended.
typedef enum {
    DIAL_OUTCOME_NONE,
    DIAL_OUTCOME_DONE,
    DIAL_OUTCOME_QUESTION,
    DIAL_OUTCOME_FAILED,
    DIAL_OUTCOME_STOPPED,
    DIAL_OUTCOME_STOPPING,
} dial_outcome_t;

// What a control on the screen does.
typedef enum {
    DIAL_TAP_NONE,
    DIAL_TAP_INBOX,         // Overview, tile: open the inbox
    DIAL_TAP_VOICE,         // Overview, tile: as Enter
    DIAL_TAP_SETTINGS,      // Overview
    DIAL_TAP_TILE,          // Overview: go to the focused tile
    DIAL_TAP_PREVIOUS,      // tile; card: the question before
    DIAL_TAP_NEXT,          // tile
    DIAL_TAP_REVIEW,        // tile that is asking: open its request
    DIAL_TAP_STOP,          // working tile: as Back
    DIAL_TAP_TYPE,          // tile: open the draft
    DIAL_TAP_OVERVIEW,      // tile
    DIAL_TAP_NEXT_REQUEST,  // tile, voice: open the oldest request of another session
    DIAL_TAP_SHOW_TERMINAL, // tile
    DIAL_TAP_REPLY,         // tile, where the argument is for dial_reply; card: offer what may go with a denial
    DIAL_TAP_OTHERS,        // tile: show the buttons that did not fit
    DIAL_TAP_READ,          // tile: open the whole answer
    DIAL_TAP_CLOSE,         // any screen's close pill, No or Back button: as Back
    DIAL_TAP_YES,           // confirm; voice, card: send the words now
    DIAL_TAP_ROW,           // inbox; the argument is the session's index
    DIAL_TAP_MORE,          // card: the next page
    DIAL_TAP_ALLOW,         // card; on the Always confirmation it confirms
    DIAL_TAP_ALWAYS,        // card: open the confirmation
    DIAL_TAP_DENY,          // card
    DIAL_TAP_TERMINAL,      // card: hand it back
    DIAL_TAP_OPTION,        // card; the argument is the option's index, or a DIAL_OPTION
    DIAL_TAP_DONE,          // card: finish a multiple choice
    DIAL_TAP_LANGUAGE,      // Settings: the next language
    DIAL_TAP_SWIPE,         // Settings: reverse the swipe direction
    DIAL_TAP_MUTE,          // Settings
    DIAL_TAP_CALIBRATE,     // Settings
    DIAL_TAP_SELFTEST,      // Settings
    DIAL_TAP_NO,            // self-test: the part does not work
    DIAL_TAP_TARGET,        // self-test; the argument counts the targets
    DIAL_TAP_BRIGHTNESS,    // Settings: open the brightness page
    DIAL_TAP_SLIDER,        // brightness page: follows the finger; the argument is then the percentage
} dial_tap_t;

typedef struct {
    dial_tap_t tap;
    uint8_t argument;
} dial_control_t;

// The options that the dial adds to a card's own.
enum { DIAL_OPTION_SPEAK = LIMIT_OPTIONS, DIAL_OPTION_TYPE, DIAL_OPTION_STOP };

// How far the person has got with a card.
typedef struct {
    uint16_t page;
    uint8_t question;
    bool read;                      // every page of an approval has been shown
    uint8_t picks[LIMIT_QUESTIONS]; // bit n is option n
} dial_place_t;

// What a session waits for: its oldest open request, or else something at its terminal, which has no id.
typedef struct {
    char id[LIMIT_ID_BYTES + 1]; // empty when the session is not asking
    char preview[LIMIT_PREVIEW_BYTES + 1];
    bool at_terminal;
    bool loaded;  // the dial's one card is this request's
    uint8_t kind; // card_kind_t
    uint8_t more; // requests queued behind it
    uint16_t size;
    dial_place_t place; // where its card opens
    uint32_t crc;
} dial_request_t;

typedef struct {
    char id[LIMIT_ID_BYTES + 1];
    char name[LIMIT_NAME_BYTES + 1];
    char harness[LIMIT_HARNESS_BYTES + 1];
    char activity[LIMIT_ACTIVITY_BYTES + 1]; // empty unless it works
    char recap[LIMIT_RECAP_BYTES + 1];
    dial_details_t details;
    dial_request_t request;
    uint32_t rev; // the hub's checksum of the details
    uint32_t turn_began;
    uint32_t stopped_at;
    uint32_t row_filed;
    uint32_t row_order; // larger is newer
    uint8_t row;        // dial_row_t
    uint8_t outcome;    // dial_outcome_t
    uint8_t source;
    uint8_t caps;
    bool working;
    bool listed; // named by the roster that is arriving
    // What the person did and the hub has yet to confirm. Every pong repeats it, in case a frame was lost.
    bool stopping; // stopped the turn, at stopped_at
    bool seen;     // saw the recap, which so needs no row
} dial_session_t;

// The size of the current screen's content. Only layout can tell, so the scene reports it.
typedef struct {
    uint16_t pages;     // of a card or an answer
    int32_t scroll_max; // of the inbox or Settings
} dial_extent_t;

typedef enum {
    DIAL_STAGE_REQUEST,
    DIAL_STAGE_ALWAYS,  // what Always would allow
    DIAL_STAGE_REPLIES, // what may go with a denial
    DIAL_STAGE_WORDS,   // the person's own, before they are sent
} dial_stage_t;

// The focused session's request or whole answer, while that is on screen.
typedef struct {
    char text[LIMIT_CARD_BYTES];
    uint16_t size; // bytes pulled so far
    bool ready;    // whole and checked; until then there is only the header
    bool shown;    // the person can see this page
    bool fresh;    // something has appeared that the guard has yet to start for
    bool armed;    // the guard has run out, so decisions work
    bool locked;   // until then not even a page can be turned
    bool touched;  // touched_at is recent
    uint8_t stage; // dial_stage_t
    dial_place_t place;
    uint16_t words[LIMIT_QUESTIONS]; // the sizes of dial_card_words
    uint8_t written;                 // bit n says that question n's words are part of the answer
    uint8_t sheet, sheets;           // of a whole answer
    uint32_t appeared;
    uint32_t drawing_ms; // how long after that it reached the panel
    uint32_t pulled_at;
    uint32_t touched_at;
} dial_card_t;

typedef enum { DIAL_VOICE_OFF, DIAL_VOICE_RECORDING, DIAL_VOICE_ROUTING } dial_voice_phase_t;

// A recording. While it is routing a card may cover it, and it comes back when that has gone.
typedef struct {
    dial_voice_phase_t phase;
    int target;    // a session's index, or DIAL_NONE until the hub has picked one
    uint8_t level; // of the microphone, 0 to 255
    bool for_card; // it is a reply to the target's request
    bool heard;    // the transcript has come
    bool preview;  // and will be sent only when it has been on screen for preview_ms
    uint32_t since;
    uint32_t preview_ms;
    char transcript[LIMIT_TOAST_BYTES + 1];
} dial_voice_t;

// What became of the last card. The first five are the values of decision_t.
enum { DIAL_NOTICE_WITHDRAWN = DECISION_PICK + 1, DIAL_NOTICE_ELSEWHERE };

typedef struct {
    bool shown;
    uint8_t kind;
    char name[LIMIT_NAME_BYTES + 1]; // its session's, which may have left since
    uint32_t since;
} dial_notice_t;

#define DIAL_LANGUAGES 6

typedef struct {
    uint8_t language;   // for dial_language_code
    uint8_t brightness; // percent
    bool swipe_reversed;
    bool muted;
} dial_settings_t;

// What a session is doing, from the most urgent to the least.
typedef enum {
    DIAL_STATE_WAITING,
    DIAL_STATE_FAILED,
    DIAL_STATE_QUESTION, // its answer ended in one
    DIAL_STATE_FINISHED, // and the person has not seen that
    DIAL_STATE_WORKING,
    DIAL_STATE_IDLE,
} dial_state_t;

// Counts sessions, those that found no room included.
typedef struct {
    uint16_t sessions;
    uint16_t in[DIAL_STATE_IDLE]; // by dial_state_t
    uint16_t requests;
} dial_tally_t;

// The quota and the replies, which only one hub at a time supplies.
typedef struct {
    char replies[LIMIT_REPLIES * (LIMIT_REPLY_BYTES + 1)]; // a line each
    char quota[LIMIT_QUOTA_BYTES + 1];                     // its name; empty if none is known
    uint32_t quota_heard_at;
    uint32_t quota_resets_ms; // after that; zero if unknown
    uint8_t quota_percent;
    uint8_t source;
    bool warned;
} dial_overview_t;

typedef struct {
    dial_tally_t hidden;
    uint32_t rev; // of its last overview message
    bool no_voice;
    bool takes_sound; // a hub on Wi-Fi that can be sent a recording
    bool connected;
    bool listing;    // between agents.begin and agents.end
    bool overflowed; // a session of this roster found no room
    uint16_t listed; // agent messages in this roster
    uint32_t heard_at;
} dial_source_t;

// The state at the start of a touch or a push, which decides whether it counts when it ends.
typedef struct {
    uint32_t view;
    bool counts;
    bool guarded;  // a card had only just left, so it may move about but not press
    bool early;    // on a card whose guard had not run out
    bool injected; // some of it came over the USB link
    bool at_boot;  // it was under way as the device started
} dial_origin_t;

typedef struct {
    finger_t finger;
    pushers_t pushers;
    dial_origin_t touch;
    dial_origin_t push;
    bool injected; // of the gesture that is being handled
} dial_input_t;

// The control that keys or buttons have moved the highlight to. It lapses with its view.
typedef struct {
    dial_control_t control;
    uint32_t view;
    bool injected;
} dial_cursor_t;

// A card takes keys only while they are free, so nobody can answer one by typing on.
typedef enum {
    DIAL_KEYS_FREE,
    DIAL_KEYS_TYPING, // they make text, or did when the card came
    DIAL_KEYS_MISSED, // some typing was dropped; all keys are ignored until Fn Tab
} dial_keys_t;

// A prompt that is being typed, in ASCII.
typedef struct {
    char text[LIMIT_TYPED_BYTES];
    uint16_t size;
    uint16_t sent; // the size of the last prompt, which is still in text until something else is typed
    char id[LIMIT_ID_BYTES + 1];
    uint8_t source;
    bool open;
} dial_draft_t;

typedef enum { DIAL_NETWORK_UNSET, DIAL_NETWORK_JOINED, DIAL_NETWORK_AWAY, DIAL_NETWORK_FAILED } dial_network_t;

// What the port says about the device.
typedef struct {
    dial_form_t form;
    char guest[12]; // what the switch key goes to; empty if nothing
    char version[32];
    int8_t battery; // percent, or -1 with no battery
    bool charging;
    bool plugged;
    uint8_t battery_warnings; // given since the last charge
    uint8_t network;          // dial_network_t
    uint32_t booted_at;
} dial_device_t;

typedef struct {
    dial_session_t sessions[LIMIT_SESSIONS]; // in order of arrival
    int count;
    int focus; // DIAL_NONE only when there is no session
    dial_source_t sources[DIAL_SOURCES];
    dial_overview_t overview;
    uint32_t rows_filed;

    dial_screen_t screen;
    uint32_t screen_since;
    uint32_t view;          // changes whenever input that has already begun must stop counting
    uint32_t shown_view;    // the last that reached the panel
    bool brightness_page;   // Settings shows its brightness page
    int32_t scroll;         // pixels, from 0 to extent.scroll_max
    dial_extent_t extent;   // all zeroes until the screen has been laid out
    dial_control_t pressed; // the control under the finger
    dial_card_t card;
    dial_voice_t voice;
    uint8_t voice_hub;       // the source that gets the recording
    bool resident_spoken_to; // the person sent it a recording, whose words the hub has yet to deliver
    dial_notice_t notice;
    bool guarded; // a card left the screen at guarded_at, and nothing can be pressed yet
    uint32_t guarded_at;
    uint32_t buttons_since; // when the tile's buttons last moved
    uint8_t button_page;    // counts on past the last, where it starts again
    bool had_session;
    dial_cursor_t cursor;
    dial_keys_t keys;
    dial_draft_t draft;
    calibration_t calibration; // a page of Settings, unless it is off
    selftest_t selftest;       // another

    char toast[LIMIT_TOAST_BYTES + 1]; // empty when there is none
    uint32_t toast_since;
    bool awake;
    uint32_t active_at;
    uint32_t input_at; // when the person last touched or pressed anything
    uint32_t now;

    dial_settings_t settings;
    touch_map_t touch_map;
    dial_device_t device;
    dial_input_t input;
    effects_t effects;
} dial_t;

// Returns the focused session, or NULL.
const dial_session_t *dial_focused(const dial_t *dial);

// Reports whether a session has a request that the dial can open.
bool dial_is_asking(const dial_session_t *session);

// Reports whether it waits for the person, here or at its terminal.
bool dial_is_waiting(const dial_session_t *session);

// Reports whether its turn failed or ended on a question.
bool dial_is_urgent(const dial_session_t *session);

dial_state_t dial_state_of(const dial_session_t *session);
dial_tally_t dial_tally(const dial_t *dial);

// Reports whether any source is connected.
bool dial_is_connected(const dial_t *dial);

bool dial_is_wifi(uint8_t source);

// Lists the indexes of the sessions that have an inbox row, the most urgent first, and returns how many.
int dial_rows(const dial_t *dial, uint8_t rows[LIMIT_SESSIONS]);

// Returns the card's records; none until it is ready.
span_t dial_card_text(const dial_t *dial);

// Reports whether the open card has this control. It is the one rule for both drawing a control and handling it.
bool dial_card_offers(const dial_t *dial, dial_tap_t tap);

// Reports whether the control is offered and works now.
bool dial_card_heeds(const dial_t *dial, dial_tap_t tap);

// Reports whether the card adds a DIAL_OPTION, which it does only if the request takes it and this dial can give it.
bool dial_card_has_option(const dial_t *dial, uint8_t option);

// Finds the question that is on screen.
bool dial_card_question(const dial_t *dial, card_question_t *question);

// Returns the person's own words for a question, or with 0 for an approval.
span_t dial_card_words(const dial_t *dial, size_t question);

// Sums up the words of the questions whose bits are set.
uint16_t dial_card_words_sum(const dial_t *dial, uint8_t written);

// Reports whether keys now edit those words.
bool dial_card_takes_keys(const dial_t *dial);

// Reports whether a card or a whole answer is on screen.
bool dial_shows_pages(const dial_t *dial);

// Reports whether the screen may be covered by the draft or a guest. One that waits for the person never is.
bool dial_may_be_covered(const dial_t *dial);

// Returns the session that the draft is for, or NULL once it has left.
const dial_session_t *dial_draft_target(const dial_t *dial);

// Reports whether a card has only just left the screen, so that a press meant for it would land on what follows.
bool dial_is_guarded(const dial_t *dial);

// Returns the session that the recording is for, or NULL.
const dial_session_t *dial_voice_target(const dial_t *dial);

// Counts the requests that other sessions have open on the dial.
int dial_other_requests(const dial_t *dial);

// Returns a one-tap reply: Yes, Continue, and then the person's own. Past the last it is empty.
span_t dial_reply(const dial_t *dial, int index);

// Reports whether a session's tile offers replies.
bool dial_takes_replies(const dial_session_t *session);

// Returns an outcome as the link spells it, or "" for none.
const char *dial_outcome_name(dial_outcome_t outcome);

// Returns the panel's brightness in percent, which is 0 while it sleeps.
uint8_t dial_light(const dial_t *dial);

// Reports whether the self-test shows this step.
bool dial_is_testing(const dial_t *dial, selftest_step_t step);

// Returns "en", "vi", "es", "fr", "ja" or "it".
const char *dial_language_code(uint8_t language);
