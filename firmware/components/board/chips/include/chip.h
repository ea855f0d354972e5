// A chip with byte-wide registers on an I2C bus. The bus is all that this component needs from the platform.
//
// Addresses are 7-bit. A function that returns bool returns whether the chip acknowledged everything.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define CHIP_COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum { CHIP_BURST_BYTES = 7 }; // the most that one write may hold

typedef struct {
    uint8_t address;
    bool fast; // 400 kHz, not 100
    const uint8_t *out;
    size_t out_size;
    uint8_t *in; // read after a repeated start, if in_size is not 0
    size_t in_size;
} chip_transfer_t;

typedef struct {
    // Makes one whole transfer within a bounded time. Several tasks call it.
    bool (*transfer)(const chip_transfer_t *transfer);

    // Waits for at least this long.
    void (*wait)(uint32_t ms);
} chip_bus_t;

typedef struct {
    const chip_bus_t *bus;
    uint8_t address;
    bool fast;
    uint8_t pause_ms; // rest that the chip needs after each transfer
} chip_t;

// What is wrong with a part, as a constant string, or NULL. One task writes it while another reports it.
typedef const char *_Atomic chip_fault_t;

// Reads once, for when no answer is normal or a second read would not give the same bytes.
bool chip_try_read(const chip_t *chip, uint8_t reg, uint8_t *bytes, size_t size);

// The rest try each transfer three times.
bool chip_read(const chip_t *chip, uint8_t reg, uint8_t *bytes, size_t size);
bool chip_write(const chip_t *chip, uint8_t reg, const uint8_t *bytes, size_t size);
bool chip_set(const chip_t *chip, uint8_t reg, uint8_t value);

// Changes the bits in mask and keeps the others. If the read fails, nothing is written.
bool chip_update(const chip_t *chip, uint8_t reg, uint8_t mask, uint8_t bits);

typedef struct {
    uint8_t reg, value;
} chip_setting_t;

// Writes settings in order, and stops at the first that fails.
bool chip_set_all(const chip_t *chip, const chip_setting_t *settings, size_t count);

// Finds one of M5Stack's helper microcontrollers, which outlive a reset of the ESP32 and so may be asleep, still
// starting, or left at 400 kHz by other firmware. It reads id from id_reg, then clears bus_reg, which leaves the chip
// at 100 kHz and never sleeping.
bool chip_wake(chip_t *chip, uint8_t id_reg, uint8_t *id, size_t id_size, uint8_t bus_reg);
