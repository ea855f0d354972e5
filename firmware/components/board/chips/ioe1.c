#include "ioe1.h"

enum { IOE1_ADDRESS = 0x4F, IOE1_OTHER_ADDRESS = 0x6F, IOE1_REVISION = 0x02, IOE1_BUS = 0x23 };

static bool find_expander(chip_t *chip, uint8_t address) {
    uint8_t revision;
    chip->address = address;
    return chip_wake(chip, IOE1_REVISION, &revision, 1, IOE1_BUS);
}

bool ioe1_start(chip_t *chip, const chip_bus_t *bus) {
    *chip = (chip_t){.bus = bus, .pause_ms = 1};
    if (find_expander(chip, IOE1_ADDRESS) || find_expander(chip, IOE1_OTHER_ADDRESS)) {
        return true;
    }
    chip->address = IOE1_ADDRESS;
    return false;
}

bool ioe1_write(const chip_t *chip, ioe1_register_t reg, uint16_t value) {
    const uint8_t bytes[] = {(uint8_t)value, (uint8_t)(value >> 8)};
    return chip_write(chip, (uint8_t)reg, bytes, sizeof bytes);
}

bool ioe1_is_high(const chip_t *chip, uint16_t pins) {
    uint8_t bytes[2];
    return chip_read(chip, IOE1_INPUT, bytes, sizeof bytes) && ((bytes[0] | bytes[1] << 8) & pins) == pins;
}
