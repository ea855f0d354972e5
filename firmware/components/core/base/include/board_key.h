// A key going down or up, on a board with a keyboard.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A key's code is its printable ASCII character, with Shift applied, or one of these.
enum {
    BOARD_KEY_NONE = 0,
    BOARD_KEY_BACKSPACE = '\b',
    BOARD_KEY_TAB = '\t',
    BOARD_KEY_ENTER = '\r',
    BOARD_KEY_ESCAPE = 0x1B,
    BOARD_KEY_DELETE = 0x7F,
    BOARD_KEY_UP,
    BOARD_KEY_DOWN,
    BOARD_KEY_LEFT,
    BOARD_KEY_RIGHT,
};

// The modifiers make no events of their own.
enum {
    BOARD_KEY_SHIFT = 1,
    BOARD_KEY_CTRL = 2,
    BOARD_KEY_ALT = 4,
    BOARD_KEY_OPT = 8,
    BOARD_KEY_FN = 16, // left out where Fn has already chosen the code
};

// A key goes up with the code and the modifiers that it went down with, and does not repeat.
typedef struct {
    uint8_t code;
    uint8_t modifiers;
    bool down;
} board_key_t;
