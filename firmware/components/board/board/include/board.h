// What a board_* component implements. An image links exactly one, chosen by the CMake variable BOARD.
//
// Three tasks call in, each for its own group below, so the board guards whatever the groups share, such as an I2C
// bus. No call may abort or wait without a limit: when a part has failed, its calls do nothing and the rest carry on.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "board_key.h"

typedef struct {
    const char *hardware; // for hello, such as "m5stack-stopwatch"
    uint16_t width, height;
    bool has_touch, has_keyboard;
    uint64_t free_pins;  // a bit for each GPIO that only goes to a connector
    uint64_t grove_pins; // those of them that need power_grove

    // What only some boards have is NULL on the others. Any one task may call each, and false means that it failed.
    bool (*read_clock)(uint32_t *unix_seconds); // also false if the clock has lost the time
    bool (*set_clock)(uint32_t unix_seconds);
    bool (*set_led)(uint8_t red, uint8_t green, uint8_t blue);
    bool (*power_grove)(void);            // turns on the Grove port's 5 V, which may take a second
    bool (*mount_card)(const char *path); // mounts a FAT microSD card there, once; it never formats one
} board_info_t;

// Only board_start may change it.
extern board_info_t board_info;

// Powers up every part, leaving the panel black and asleep. It is called once, before anything else here.
void board_start(void);

// Gets a part's lower-case name, such as "panel", and what is wrong with it, or NULL if nothing is.
typedef void (*board_reporter_t)(const char *part, const char *fault);

// Reports on every part as it is now. Any task may call it.
void board_report(board_reporter_t report);

// The panel, for the dial task.

// Starts sending a window of RGB565 pixels, high byte first, from internal RAM. On the Stopwatch, x, y, width
// and height must be even.
// It first waits for the window before, so a caller with two buffers fills one while the other is sent.
// This and board_draw_wait return false if the panel has failed, so that nobody can allow what was not shown.
bool board_draw(int x, int y, int width, int height, const void *pixels);

// Waits until the last window is on the panel.
bool board_draw_wait(void);

// Sets the brightness in percent; 0 puts the panel to sleep. It keeps its picture, and takes windows, while asleep.
void board_light(uint8_t percent);

// Input and battery, for the input task.

typedef struct {
    int16_t x, y; // in the touch controller's own coordinates; read only while touched
    bool touched;
    bool lost;       // a fault cut a gesture short: this is no lift, and calls for app_release
    bool pushed[2];  // A and B, not debounced
    board_key_t key; // debounced; at most one change a sample, so take every sample's
} board_input_t;

// Samples the finger, the pushers and the keyboard. It is called every 10 ms.
board_input_t board_read_input(void);

typedef struct {
    int8_t percent; // -1 if there is no reading
    bool charging;
    bool plugged; // false on a board that cannot tell
} board_battery_t;

// Samples the battery. It is called every second.
board_battery_t board_read_battery(void);

// Sound, for the audio task, which never plays while it listens.

// Plays the beep, with a buzz of the motor for a question, and returns when both are over.
void board_cue(bool question);

// Sets the pitch of the next 10 ms, which is 0 Hz for silence, or returns false to end a tune.
typedef bool (*board_tune_t)(uint16_t *hz);

// Plays a tune, and returns when it is over or the speaker has failed.
void board_play(board_tune_t tune);

// Starts or stops the microphone.
void board_listen(bool on);

// Waits for count samples of 16 kHz mono, but for no more than 100 ms, and returns how many it got.
size_t board_read_microphone(int16_t *samples, size_t count);
