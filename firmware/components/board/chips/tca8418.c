#include "tca8418.h"

enum {
    TCA8418_ADDRESS = 0x34,

    TCA8418_INTERRUPTS = 0x02,
    TCA8418_COUNT = 0x03,
    TCA8418_QUEUE = 0x04,

    TCA8418_KEY_INTERRUPT = 0x01,
    TCA8418_PRESSED = 0x80,
    TCA8418_QUEUE_LENGTH = 10,
    TCA8418_KEYS_A_ROW = 10,
};

// Seven rows and eight columns are a keypad, and its changes are queued.
static const chip_setting_t keypad[] = {{0x1D, 0x7F}, {0x1E, 0xFF}, {0x1F, 0x00}, {0x01, 0x01}};

static void set_up_keypad(tca8418_t *keys) {
    keys->set_up = chip_set_all(&keys->chip, keypad, CHIP_COUNT(keypad));
    keys->fault = keys->set_up ? NULL : "no answer from the TCA8418 at I2C address 34";
}

void tca8418_start(tca8418_t *keys, const chip_bus_t *bus) {
    *keys = (tca8418_t){.chip = {.bus = bus, .address = TCA8418_ADDRESS}, .stale = true};
    set_up_keypad(keys);
}

static board_input_t lose_keys(tca8418_t *keys) {
    keys->keyboard.held = 0;
    keys->set_up = false;
    keys->stale = true;
    return (board_input_t){.lost = true};
}

// Each of the chip's rows is two columns of keys.
static board_key_t decode_key(tca8418_t *keys, uint8_t event) {
    int number = (event & ~TCA8418_PRESSED) - 1;
    int input = number / TCA8418_KEYS_A_ROW;
    int line = number % TCA8418_KEYS_A_ROW;
    if (number < 0 || input >= KEYBOARD_INPUTS || line >= KEYBOARD_LINES) {
        return (board_key_t){0};
    }
    return keyboard_change(&keys->keyboard, line % KEYBOARD_ROWS, 2 * input + line / KEYBOARD_ROWS,
                           (event & TCA8418_PRESSED) != 0);
}

board_input_t tca8418_read(tca8418_t *keys) {
    if (!keys->set_up) {
        set_up_keypad(keys);
        return (board_input_t){0};
    }
    uint8_t count;
    if (!chip_read(&keys->chip, TCA8418_COUNT, &count, 1)) {
        return lose_keys(keys);
    }
    count &= 0x0F;
    if (count == 0) {
        keys->stale = false;
        return (board_input_t){0};
    }
    // A full queue may have dropped a change. Reading takes one from it, so a read that fails cannot be repeated.
    uint8_t event;
    if ((count >= TCA8418_QUEUE_LENGTH && !keys->stale) || !chip_try_read(&keys->chip, TCA8418_QUEUE, &event, 1)) {
        return lose_keys(keys);
    }
    chip_set(&keys->chip, TCA8418_INTERRUPTS, TCA8418_KEY_INTERRUPT); // Nothing depends on the interrupt line.
    return keys->stale ? (board_input_t){0} : (board_input_t){.key = decode_key(keys, event)};
}
