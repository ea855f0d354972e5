// The firmware's memory. It is declared here so that a port can own it; only the app reads or writes it.
#pragma once

#include "app_guest.h"
#include "app_port.h"
#include "app_source.h"
#include "dial.h"
#include "frame.h"

typedef struct {
    char client[LIMIT_CLIENT_BYTES + 1]; // empty for a free slot
    char token[LIMIT_TOKEN_BYTES + 1];
} app_pairing_t;

// What the last message or input asked for, for diag.state.
typedef struct {
    char emit[sizeof "voice.begin " + LIMIT_ID_BYTES];
    bool sound;
    bool toast;
} app_report_t;

// Keys and buttons, without touch.
typedef struct {
    uint8_t down[BOARD_KEY_RIGHT / 8 + 1]; // a bit for each key's code
    bool pushed[2];
    board_key_t repeating; // or no key
    bool waiting;          // B is down, and is neither a click nor Back yet
    dial_origin_t origin;  // of the one or the other
    uint32_t due;          // when it repeats, or becomes Back
} app_held_t;

struct app {
    app_port_t port;
    app_source_t sources[DIAL_SOURCES]; // all zeroes for the USB link and for those that are not attached
    app_guest_t guest;                  // all zeroes if there is none
    app_held_t held;
    dial_t dial;
    scene_t scene;
    frame_decoder_t decoder;
    uint8_t frame[LIMIT_DEVICE_JSON_BYTES + FRAME_OVERHEAD_BYTES]; // the decoder's buffer
    message_t message;                                             // being handled; too large for a stack frame
    app_pairing_t pairings[LIMIT_PAIRINGS];
    app_report_t report;

    char ip[sizeof "255.255.255.255"]; // empty unless the dial is on a network
    uint8_t reserved;                  // as of the last greeting
    uint8_t greetings;                 // It wraps.

    uint32_t received_at;
    uint32_t flowed_at;     // since when no frame has come out of the bytes that are held
    uint32_t frames_judged; // the decoder's count at the last tick
    uint32_t greeted_at;
    uint32_t cued_at;
    uint32_t unknown; // frames and messages of a type that the dial has no use for
    uint32_t refused; // messages that were malformed
    uint32_t diag_requests;
    bool greeted;
    bool calibrated; // the touch map was loaded or measured
    bool cued;
    bool selftest_saved;

    // What the port was last told.
    uint32_t scene_crc;
    dial_settings_t saved;
    uint32_t saved_map; // its generation
    dial_screen_t screen;
    uint8_t light;
    bool covered; // by the guest
    bool drawn;   // the last scene reached the panel
    bool listening;
    span_t prompt;     // during app_send_prompt
    uint16_t tone;     // in Hz, which a source may set as it is polled; mute and a recording silence it
    uint16_t sounding; // the tone that the port has
};

_Static_assert(sizeof(app_t) <= (size_t)36 * 1024, "the dial's state has 36 KB");
