// CST820B, the Stopwatch's touch controller. It may doze while nobody touches it, and then does not answer.
#pragma once

#include "board.h"
#include "chip.h"

typedef enum {
    CST820_LIFTED,
    CST820_TOUCHED,
    CST820_UNSEEN, // lifted when last seen, but the chip has sent a bad report since
    CST820_LOST,   // part of this touch was missed
} cst820_finger_t;

typedef struct {
    chip_t chip;
    cst820_finger_t finger;
    chip_fault_t fault;
} cst820_t;

// Call this just after the chip's reset, while it is awake. A chip that does not answer is polled all the same.
void cst820_start(cst820_t *touch, const chip_bus_t *bus);

// Samples the finger. A piece of a swipe would pass for a tap, so a touch counts only while all of it is seen: one
// that meets a fault, or starts during one, is reported as lost, never as a lift, and is ignored until it ends. A
// dozing chip is no fault: the touch that wakes it counts, even if its first report was missed.
board_input_t cst820_read(cst820_t *touch);
