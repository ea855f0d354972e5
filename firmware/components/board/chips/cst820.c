#include "cst820.h"

enum {
    CST820_ADDRESS = 0x15,

    CST820_REPORT = 0x02,
    CST820_CHIP_ID = 0xA7,
    CST820_STAY_AWAKE = 0xFE,

    CST820_MOST_FINGERS = 2,
    CST820_MOST_COORDINATE = 600, // The panel ends at about 465.
};

// The chip's own event codes, and one for no answer.
typedef enum { EVENT_DOWN, EVENT_UP, EVENT_CONTACT, EVENT_INVALID, EVENT_SILENT } touch_event_t;

void cst820_start(cst820_t *touch, const chip_bus_t *bus) {
    *touch = (cst820_t){.chip = {.bus = bus, .address = CST820_ADDRESS}};
    uint8_t id;
    if (!chip_read(&touch->chip, CST820_CHIP_ID, &id, 1) || id == 0) {
        touch->fault = "no answer from the CST820 at I2C address 15; it may be dozing, so touch the screen";
    }
    chip_set(&touch->chip, CST820_STAY_AWAKE, 1); // Not every version of the chip knows this register.
}

static touch_event_t read_event(const cst820_t *touch, board_input_t *input) {
    uint8_t report[5];
    bool answered = touch->finger == CST820_TOUCHED ? chip_read(&touch->chip, CST820_REPORT, report, sizeof report)
                                                    : chip_try_read(&touch->chip, CST820_REPORT, report, sizeof report);
    if (!answered) {
        return EVENT_SILENT;
    }
    if (report[0] > CST820_MOST_FINGERS) {
        return EVENT_INVALID;
    }
    touch_event_t event = (touch_event_t)(report[1] >> 6);
    if (report[0] == 0 || event == EVENT_UP) {
        return EVENT_UP;
    }
    input->x = (int16_t)((report[1] & 0x0F) << 8 | report[2]);
    input->y = (int16_t)((report[3] & 0x0F) << 8 | report[4]);
    return input->x > CST820_MOST_COORDINATE || input->y > CST820_MOST_COORDINATE ? EVENT_INVALID : event;
}

static board_input_t lose_finger(cst820_t *touch, const char *fault) {
    touch->finger = CST820_LOST;
    touch->fault = fault;
    return (board_input_t){.lost = true};
}

board_input_t cst820_read(cst820_t *touch) {
    board_input_t input = {0};
    touch_event_t event = read_event(touch, &input);
    if (event >= EVENT_INVALID && touch->finger == CST820_TOUCHED) {
        return lose_finger(touch, "a touch was dropped: the CST820 stopped reporting in the middle of it");
    }
    if (event == EVENT_CONTACT && touch->finger == CST820_UNSEEN) {
        return lose_finger(touch, "a touch was dropped: the CST820 sent a bad report as it began");
    }
    if (event == EVENT_UP) {
        touch->finger = CST820_LIFTED;
        touch->fault = NULL;
    } else if (event != EVENT_SILENT && touch->finger != CST820_LOST) {
        input.touched = event != EVENT_INVALID;
        touch->finger = input.touched ? CST820_TOUCHED : CST820_UNSEEN;
    }
    return input;
}
