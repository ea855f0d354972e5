// The whole firmware behind one small interface. Call it from one thread; now is a millisecond clock that may wrap.
#pragma once

#include "app_port.h"
#include "app_state.h"

typedef enum { APP_BUTTON_A, APP_BUTTON_B } app_button_t;

// Starts, or restarts, the firmware. It keeps a copy of the port. The app_t must not move afterwards.
void app_init(app_t *app, const app_port_t *port, uint32_t now);

// Takes bytes from the USB link. Hand over those that are waiting before a tick, which gives up on a stale frame.
void app_receive(app_t *app, const uint8_t *bytes, size_t size, uint32_t now);

// Takes a touch sample in the controller's coordinates, which calibration maps to pixels: the finger going down, moving
// or lifting.
void app_touch(app_t *app, int x, int y, bool down, uint32_t now);

// Takes a debounced change of a pusher. On the round dial, A is on the left.
void app_button(app_t *app, app_button_t button, bool down, uint32_t now);

// Takes a debounced change of a key.
void app_key(app_t *app, board_key_t key, uint32_t now);

// Lets go of the finger, both pushers and every key without a gesture, for when the port has lost track of them.
void app_release(app_t *app);

// Takes microphone samples, which are dropped unless a recording is being recorded.
void app_audio(app_t *app, const int16_t *samples, size_t count);

// Takes the battery's charge in percent, or -1 with no reading. Plugged is false on a board that cannot tell.
void app_battery(app_t *app, int percent, bool charging, bool plugged);

// Says whether a hub has welcomed the dial over USB, and is still heard from.
bool app_is_linked(const app_t *app);

// Sends one log line to that hub, if there is one.
void app_log(app_t *app, const char *line, size_t size);

// Runs the timers and presents the scene if it changed. Call it after any of the above, and again within the
// milliseconds that it returns.
uint32_t app_tick(app_t *app, uint32_t now);

// Says how long the last app_tick took, on a port where drawing takes time. A card's guard runs from its end.
void app_tick_took(app_t *app, uint32_t ms);
