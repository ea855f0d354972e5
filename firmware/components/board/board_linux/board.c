// A board with no display, for ESP-IDF's linux target. It has a panel, whose pixels go nowhere, and no other part.
// Diagnostics supply its input and take its screenshots.
#include "board.h"

#include <stdlib.h>
#include <string.h>

board_info_t board_info = {.hardware = "linux", .width = 468, .height = 466};

static bool compact;

// It stands in for the board that AGENT_DIAL_BOARD names, or else for the Stopwatch.
void board_start(void) {
    const char *name = getenv("AGENT_DIAL_BOARD");
    board_info.has_keyboard = name != NULL && strcmp(name, "cardputer") == 0;
    compact = board_info.has_keyboard || (name != NULL && strcmp(name, "sticks3") == 0);
    if (compact) {
        board_info.width = 240;
        board_info.height = 135;
    }
}

void board_report(board_reporter_t report) {
    report("panel", NULL);
}

// It refuses what the real panel would garble.
bool board_draw(int x, int y, int width, int height, const void *pixels) {
    (void)pixels;
    bool inside = x >= 0 && y >= 0 && x + width <= board_info.width && y + height <= board_info.height;
    return inside && (compact || (x | y | width | height) % 2 == 0);
}

bool board_draw_wait(void) {
    return true;
}

void board_light(uint8_t percent) {
    (void)percent;
}

board_input_t board_read_input(void) {
    return (board_input_t){0};
}

board_battery_t board_read_battery(void) {
    return (board_battery_t){.percent = -1};
}

void board_cue(bool question) {
    (void)question;
}

void board_play(board_tune_t tune) {
    (void)tune;
}

void board_listen(bool on) {
    (void)on;
}

// NOLINTNEXTLINE(readability-non-const-parameter): a board with a microphone writes there.
size_t board_read_microphone(int16_t *samples, size_t count) {
    (void)samples;
    (void)count;
    return 0;
}
