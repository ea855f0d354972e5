// Runs the chips component for the tests two folders above, which play the I2C bus.
//
// A request is a line: a name and up to two numbers. The program prints a line for each thing that it does, then "."
// A line "i2c ADDRESS KHZ BYTES-OUT COUNT-IN" waits for an answer: "nack", or "ack" and the bytes. Bytes are in hex.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "es8311.h"
#include "rx8130.h"
#include "samples.h"
#include "sticks3.h"
#include "stopwatch.h"
#include "tca8418.h"

static stopwatch_t watch;
static sticks3_t stick;
static tca8418_t keypad;
static keyboard_t matrix;
static samples_range_t range;
static int32_t offset;
static long long numbers[2];

static char *read_line(void) {
    static char line[128];
    fflush(stdout);
    if (fgets(line, sizeof line, stdin) == NULL) {
        exit(0);
    }
    return line;
}

static bool on_transfer(const chip_transfer_t *transfer) {
    printf("i2c %02X %d ", transfer->address, transfer->fast ? 400 : 100);
    for (size_t i = 0; i < transfer->out_size; i++) {
        printf("%02X", transfer->out[i]);
    }
    printf(" %zu\n", transfer->in_size);
    char *answer = read_line();
    bool acknowledged = strncmp(answer, "ack", 3) == 0;
    answer += 3;
    for (size_t i = 0; i < transfer->in_size; i++) {
        // A failed read leaves bytes that would pass for a touch, or for a setting, if anyone trusted them.
        transfer->in[i] = acknowledged ? (uint8_t)strtoul(answer, &answer, 16) : 0x01;
    }
    return acknowledged;
}

static void on_wait(uint32_t ms) {
    printf("wait %" PRIu32 "\n", ms);
}

static const chip_bus_t bus = {.transfer = on_transfer, .wait = on_wait};

static void print_fault(const char *part, const char *fault) {
    if (fault != NULL) {
        printf("%s: %s\n", part, fault);
    }
}

static void print_battery(board_battery_t battery, const pm1_t *power) {
    printf("%d%%%s%s\n", battery.percent, battery.charging ? " charging" : "",
           battery_is_flat(&power->battery) ? " flat" : "");
}

static void start(void) {
    stopwatch_start(&watch, &bus);
}

static void report(void) {
    stopwatch_report(&watch, print_fault);
}

static void amplify(void) {
    stopwatch_amplify(&watch, numbers[0] != 0);
}

static void buzz(void) {
    stopwatch_buzz(&watch);
}

static void poll(void) {
    print_battery(stopwatch_poll(&watch), &watch.power);
}

static void power_off(void) {
    stopwatch_power_off(&watch);
}

static void grove(void) {
    puts(pm1_power_grove(&watch.power) ? "on" : "refused");
}

static void touch(void) {
    board_input_t input = cst820_read(&watch.touch);
    if (input.touched) {
        printf("%d,%d\n", input.x, input.y);
    } else {
        puts(input.lost ? "lost" : "none");
    }
}

static void codec(void) {
    print_fault("codec", es8311_start(&bus, (es8311_clock_t)numbers[0]));
}

static void read_clock(void) {
    uint32_t seconds;
    if (rx8130_read(&watch.clock, &seconds)) {
        printf("%" PRIu32 "\n", seconds);
    }
}

static void set_clock(void) {
    puts(rx8130_set(&watch.clock, (uint32_t)numbers[0]) ? "set" : "refused");
}

static void beep(void) {
    int16_t samples[100];
    for (size_t from = 0; from < samples_in_beep + CHIP_COUNT(samples); from += CHIP_COUNT(samples)) {
        samples_beep(samples, from, CHIP_COUNT(samples));
        for (size_t i = 0; i < CHIP_COUNT(samples); i++) {
            printf("%d\n", samples[i]);
        }
    }
}

// Prints a tone of some pitch, for a number of blocks of 100 samples.
static void tone(void) {
    int16_t samples[100];
    uint32_t phase = 0;
    for (int block = 0; block < numbers[1]; block++) {
        samples_tone(&phase, (uint16_t)numbers[0], samples, CHIP_COUNT(samples));
        for (size_t i = 0; i < CHIP_COUNT(samples); i++) {
            printf("%d\n", samples[i]);
        }
    }
}

// Adds to the take a number of samples that all have one value.
static void hear(void) {
    const int16_t sample = (int16_t)numbers[1];
    for (long long i = 0; i < numbers[0]; i++) {
        samples_measure(&range, &sample, 1);
    }
    printf("%d to %d%s\n", range.lowest, range.highest, samples_are_dead(&range) ? " dead" : "");
}

// Boosts a number of samples that all have one value, and prints the last.
static void boost(void) {
    int16_t sample = 0;
    for (long long i = 0; i < numbers[0]; i++) {
        sample = (int16_t)numbers[1];
        samples_boost(&offset, &sample, 1);
    }
    printf("%d\n", sample);
}

static void stick_start(void) {
    sticks3_start(&stick, &bus);
}

static void stick_report(void) {
    sticks3_report(&stick, print_fault);
}

static void stick_amplify(void) {
    sticks3_amplify(&stick, numbers[0] != 0);
}

static void stick_battery(void) {
    print_battery(pm1_read_battery(&stick.power), &stick.power);
}

static void stick_power_off(void) {
    sticks3_power_off(&stick);
}

static void print_key(board_key_t key) {
    if (key.code != BOARD_KEY_NONE) {
        printf("%s %d %d\n", key.down ? "down" : "up", key.code, key.modifiers);
    }
}

static void keypad_start(void) {
    tca8418_start(&keypad, &bus);
}

static void keypad_report(void) {
    print_fault("keyboard", keypad.fault);
}

static void keypad_read(void) {
    board_input_t input = tca8418_read(&keypad);
    print_key(input.key);
    if (input.lost) {
        puts("lost");
    }
}

// Takes the matrix as one number, with a byte for each line.
static void scan(void) {
    uint8_t lines[KEYBOARD_LINES];
    for (int line = 0; line < KEYBOARD_LINES; line++) {
        lines[line] = (uint8_t)(numbers[0] >> (8 * line));
    }
    print_key(keyboard_scan(&matrix, lines));
}

// clang-format off
static const struct {
    const char *name;
    void (*serve)(void);
} requests[] = {
    {"start", start}, {"report", report}, {"amplify", amplify}, {"buzz", buzz}, {"poll", poll},
    {"power_off", power_off}, {"grove", grove}, {"touch", touch}, {"codec", codec}, {"read_clock", read_clock},
    {"set_clock", set_clock}, {"beep", beep}, {"tone", tone}, {"hear", hear}, {"boost", boost},
    {"stick_start", stick_start}, {"stick_report", stick_report}, {"stick_amplify", stick_amplify},
    {"stick_battery", stick_battery}, {"stick_power_off", stick_power_off},
    {"keypad_start", keypad_start}, {"keypad_report", keypad_report}, {"keypad_read", keypad_read}, {"scan", scan},
};
// clang-format on

static void serve(char *line) {
    size_t length = strcspn(line, " \n");
    char *rest = line + length;
    for (size_t i = 0; i < CHIP_COUNT(numbers); i++) {
        numbers[i] = strtoll(rest, &rest, 10);
    }
    line[length] = '\0';
    for (size_t i = 0; i < CHIP_COUNT(requests); i++) {
        if (strcmp(line, requests[i].name) == 0) {
            requests[i].serve();
            return;
        }
    }
    fprintf(stderr, "no such request: %s\n", line);
    abort();
}

int main(void) {
    for (;;) {
        serve(read_line());
        puts(".");
    }
}
