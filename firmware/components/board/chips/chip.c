#include "chip.h"

#include <string.h>

enum { TRIES = 3, RETRY_MS = 2, WAKE_MS = 10, STARTING_MS = 800, SPEED_CHANGE_MS = 5 };

static bool transfer(const chip_t *chip, chip_transfer_t request, int tries) {
    request.address = chip->address;
    request.fast = chip->fast;
    for (int i = 0; i < tries; i++) {
        if (i > 0) {
            chip->bus->wait(RETRY_MS);
        }
        bool acknowledged = chip->bus->transfer(&request);
        if (chip->pause_ms > 0) {
            chip->bus->wait(chip->pause_ms);
        }
        if (acknowledged) {
            return true;
        }
    }
    return false;
}

bool chip_try_read(const chip_t *chip, uint8_t reg, uint8_t *bytes, size_t size) {
    return transfer(chip, (chip_transfer_t){.out = &reg, .out_size = 1, .in = bytes, .in_size = size}, 1);
}

bool chip_read(const chip_t *chip, uint8_t reg, uint8_t *bytes, size_t size) {
    return transfer(chip, (chip_transfer_t){.out = &reg, .out_size = 1, .in = bytes, .in_size = size}, TRIES);
}

bool chip_write(const chip_t *chip, uint8_t reg, const uint8_t *bytes, size_t size) {
    if (size > CHIP_BURST_BYTES) {
        return false;
    }
    uint8_t out[1 + CHIP_BURST_BYTES] = {reg};
    memcpy(out + 1, bytes, size);
    return transfer(chip, (chip_transfer_t){.out = out, .out_size = 1 + size}, TRIES);
}

bool chip_set(const chip_t *chip, uint8_t reg, uint8_t value) {
    return chip_write(chip, reg, &value, 1);
}

bool chip_update(const chip_t *chip, uint8_t reg, uint8_t mask, uint8_t bits) {
    uint8_t value;
    return chip_read(chip, reg, &value, 1) && chip_set(chip, reg, (uint8_t)((value & ~mask) | (bits & mask)));
}

bool chip_set_all(const chip_t *chip, const chip_setting_t *settings, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (!chip_set(chip, settings[i].reg, settings[i].value)) {
            return false;
        }
    }
    return true;
}

static bool probe(chip_t *chip, bool fast, uint8_t id_reg, uint8_t *id, size_t id_size) {
    chip->fast = fast;
    chip_try_read(chip, id_reg, id, id_size); // A sleeping chip wakes on this transfer, and fails it.
    chip->bus->wait(WAKE_MS);
    return chip_read(chip, id_reg, id, id_size);
}

bool chip_wake(chip_t *chip, uint8_t id_reg, uint8_t *id, size_t id_size, uint8_t bus_reg) {
    bool found = probe(chip, false, id_reg, id, id_size);
    if (!found) {
        chip->bus->wait(STARTING_MS);
        found = probe(chip, false, id_reg, id, id_size) || probe(chip, true, id_reg, id, id_size);
    }
    if (found) {
        // The chip changes speed as it takes this write, so only the repeat at the new speed shows that it worked.
        chip_set(chip, bus_reg, 0);
        chip->bus->wait(SPEED_CHANGE_MS);
    }
    chip->fast = false;
    return found && chip_set(chip, bus_reg, 0);
}
