#include "keyboard.h"

#include "chip.h"

enum { KEY_COUNT = KEYBOARD_ROWS * KEYBOARD_COLUMNS };

// A zero stands in a modifier's place.
static const char plain_keys[KEY_COUNT + 1] = "`1234567890-=\b"
                                              "\tqwertyuiop[]\\"
                                              "\0\0asdfghjkl;'\r"
                                              "\0\0\0zxcvbnm,./ ";
static const char shifted_keys[KEY_COUNT + 1] = "~!@#$%^&*()_+\b"
                                                "\tQWERTYUIOP{}|"
                                                "\0\0ASDFGHJKL:\"\r"
                                                "\0\0\0ZXCVBNM<>? ";

static const struct {
    uint8_t row, column, modifier;
} modifier_keys[] = {
    {2, 0, BOARD_KEY_FN}, {2, 1, BOARD_KEY_SHIFT}, {3, 0, BOARD_KEY_CTRL}, {3, 1, BOARD_KEY_OPT}, {3, 2, BOARD_KEY_ALT},
};

static const struct {
    char plain;
    uint8_t code;
} fn_layer[] = {
    {';', BOARD_KEY_UP},    {'.', BOARD_KEY_DOWN},   {',', BOARD_KEY_LEFT},
    {'/', BOARD_KEY_RIGHT}, {'`', BOARD_KEY_ESCAPE}, {'\b', BOARD_KEY_DELETE},
};

static int key_at(int row, int column) {
    return row * KEYBOARD_COLUMNS + column;
}

static bool has_key(uint64_t keys, int key) {
    return (keys >> key & 1) != 0;
}

static board_key_t press_key(uint64_t held, int key) {
    board_key_t press = {.down = true};
    for (size_t i = 0; i < CHIP_COUNT(modifier_keys); i++) {
        if (has_key(held, key_at(modifier_keys[i].row, modifier_keys[i].column))) {
            press.modifiers |= modifier_keys[i].modifier;
        }
    }
    press.code = (uint8_t)(press.modifiers & BOARD_KEY_SHIFT ? shifted_keys[key] : plain_keys[key]);
    for (size_t i = 0; i < CHIP_COUNT(fn_layer); i++) {
        if (press.modifiers & BOARD_KEY_FN && fn_layer[i].plain == plain_keys[key]) {
            press.code = fn_layer[i].code;
            press.modifiers ^= BOARD_KEY_FN;
        }
    }
    return press;
}

static board_key_t toggle_key(keyboard_t *keyboard, int key) {
    keyboard->held ^= UINT64_C(1) << key;
    if (has_key(keyboard->held, key)) {
        keyboard->pressed_as[key] = press_key(keyboard->held, key);
    } else {
        keyboard->pressed_as[key].down = false;
    }
    return keyboard->pressed_as[key];
}

board_key_t keyboard_change(keyboard_t *keyboard, int row, int column, bool down) {
    int key = key_at(row, column);
    return has_key(keyboard->held, key) == down ? (board_key_t){0} : toggle_key(keyboard, key);
}

// The first four lines have the odd columns and the others the even ones, each from the bottom row up.
static uint64_t keys_in_scan(const uint8_t lines[KEYBOARD_LINES]) {
    uint64_t keys = 0;
    for (int line = 0; line < KEYBOARD_LINES; line++) {
        for (int input = 0; input < KEYBOARD_INPUTS; input++) {
            int key = key_at(KEYBOARD_ROWS - 1 - line % KEYBOARD_ROWS, 2 * input + (line < KEYBOARD_ROWS));
            keys |= (uint64_t)(lines[line] >> input & 1) << key;
        }
    }
    return keys;
}

board_key_t keyboard_scan(keyboard_t *keyboard, const uint8_t lines[KEYBOARD_LINES]) {
    uint64_t scan = keys_in_scan(lines);
    uint64_t changed = (scan ^ keyboard->held) & ~(scan ^ keyboard->last_scan);
    keyboard->last_scan = scan;

    // The modifiers come first, so that one which goes down in the same scan as a key applies to it.
    int next = -1;
    for (int key = 0; key < KEY_COUNT; key++) {
        if (has_key(changed, key) && plain_keys[key] == BOARD_KEY_NONE) {
            toggle_key(keyboard, key);
        } else if (has_key(changed, key) && next < 0) {
            next = key;
        }
    }
    return next < 0 ? (board_key_t){0} : toggle_key(keyboard, next);
}
