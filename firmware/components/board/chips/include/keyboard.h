// The Cardputer's 56 keys, in 4 rows of 14 from the top left, as key events. A zeroed keyboard_t is ready.
#pragma once

#include "board.h"

enum { KEYBOARD_ROWS = 4, KEYBOARD_COLUMNS = 14, KEYBOARD_LINES = 8, KEYBOARD_INPUTS = 7 };

typedef struct {
    uint64_t held, last_scan; // one bit a key
    board_key_t pressed_as[KEYBOARD_ROWS * KEYBOARD_COLUMNS];
} keyboard_t;

// Takes a debounced change of one key. The code is BOARD_KEY_NONE for a modifier, or for no change.
board_key_t keyboard_change(keyboard_t *keyboard, int row, int column, bool down);

// Takes a scan of the first Cardputer's matrix: for each line of the decoder, a bit for each input that is low. A
// change counts when two scans in a row agree on it. One change is returned, and later scans give the rest.
board_key_t keyboard_scan(keyboard_t *keyboard, const uint8_t lines[KEYBOARD_LINES]);
