// TCA8418, which scans and debounces the keys of the Cardputer ADV, and queues up to ten changes.
#pragma once

#include "chip.h"
#include "keyboard.h"

typedef struct {
    chip_t chip;
    keyboard_t keyboard;
    bool set_up;
    bool stale; // the queue is from before a restart, or has a gap, and is being thrown away
    chip_fault_t fault;
} tca8418_t;

void tca8418_start(tca8418_t *keys, const chip_bus_t *bus);

// Takes one change from the queue. When one may have gone missing, it reports lost and forgets every held key, so that
// none sticks. After a fault it sets the chip up afresh, and throws away what was typed in the meantime.
board_input_t tca8418_read(tca8418_t *keys);
