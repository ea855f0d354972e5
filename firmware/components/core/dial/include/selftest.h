// The self-test, a page of Settings that walks a person through the board's parts.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The parts are stored in this order, so a new one goes last.
typedef enum {
    SELFTEST_PANEL,
    SELFTEST_TOUCH,
    SELFTEST_BUTTONS,
    SELFTEST_SPEAKER,
    SELFTEST_MICROPHONE,
    SELFTEST_BATTERY,
    SELFTEST_WIFI,
    SELFTEST_PARTS, // as a step, the page of results
} selftest_step_t;

typedef enum { SELFTEST_SKIPPED, SELFTEST_PASSED, SELFTEST_FAILED } selftest_result_t;

#define SELFTEST_TOUCH_TARGETS 4
#define SELFTEST_BUTTON_PRESSES 2

typedef struct {
    bool running;
    uint8_t step;                    // selftest_step_t
    uint8_t progress;                // targets tapped, or buttons pressed, in this step
    uint8_t results[SELFTEST_PARTS]; // selftest_result_t
} selftest_t;
