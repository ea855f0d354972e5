#include "pm1.h"

enum {
    PM1_ADDRESS = 0x6E,

    PM1_ID = 0x00,
    PM1_RAILS = 0x06,
    PM1_HOLD = 0x07,
    PM1_BUS = 0x09,
    PM1_WATCHDOG = 0x0A,
    PM1_COMMAND = 0x0C,
    PM1_DIRECTION = 0x10,
    PM1_LATCH = 0x11,
    PM1_INPUT = 0x12,
    PM1_OPEN_DRAIN = 0x13,
    PM1_FUNCTION = 0x16, // two bits a pin
    PM1_BATTERY_MV = 0x22,
    PM1_USB_MV = 0x24,
    PM1_GROVE_MV = 0x26,
    PM1_BUTTON = 0x49,

    PM1_CHARGER_DCDC_LDO = 0x07,
    PM1_GROVE_BOOST = 0x08,
    PM1_HOLD_LDO = 0x20,
    PM1_NO_CLICK_RESET = 0x01,
    PM1_NO_DOWNLOAD_MODE = 0x80,
    PM1_POWER_OFF = 0xA1,
    PM1_BEFORE_COMMAND_MS = 120,
    PM1_POWER_OFF_MS = 1000,
    PM1_SUPPLY_MV = 4000, // above this, a 5 V line has power
    PM1_SENSOR_START_MS = 1000,
};

static bool update_pin(const pm1_t *pm1, uint8_t reg, uint8_t pin, bool set) {
    return chip_update(&pm1->chip, reg, (uint8_t)(1U << pin), set ? 0xFF : 0);
}

static bool make_gpio(const pm1_t *pm1, uint8_t pin) {
    return chip_update(&pm1->chip, PM1_FUNCTION, (uint8_t)(3U << (2 * pin)), 0);
}

void pm1_start(pm1_t *pm1, const chip_bus_t *bus, uint8_t charger_pin, bool has_clock) {
    *pm1 = (pm1_t){.chip = {.bus = bus, .address = PM1_ADDRESS}, .charger_pin = charger_pin};
    uint8_t id[2];
    if (!chip_wake(&pm1->chip, PM1_ID, id, sizeof id, PM1_BUS)) {
        pm1->fault = "no answer from the M5PM1 at I2C address 6E";
        return;
    }
    // The steps do not depend on each other, so one that fails does not hold back the rest.
    bool done = chip_set(&pm1->chip, PM1_WATCHDOG, 0);
    done &= chip_update(&pm1->chip, PM1_RAILS, PM1_CHARGER_DCDC_LDO | PM1_GROVE_BOOST, PM1_CHARGER_DCDC_LDO);
    done &= chip_update(&pm1->chip, PM1_BUTTON, PM1_NO_CLICK_RESET | PM1_NO_DOWNLOAD_MODE, 0);
    done &= !has_clock || chip_update(&pm1->chip, PM1_HOLD, PM1_HOLD_LDO, 0xFF);
    done &= update_pin(pm1, PM1_DIRECTION, charger_pin, false);
    done &= make_gpio(pm1, charger_pin);
    if (!done) {
        pm1->fault = "the M5PM1 answered, then refused a setting";
    } else if (id[0] != 0x50 || id[1] != 0x20) {
        pm1->fault = "the chip at I2C address 6E does not have the M5PM1's id, 50 20";
    }
}

bool pm1_set_pin(const pm1_t *pm1, uint8_t pin, bool high) {
    return update_pin(pm1, PM1_LATCH, pin, high);
}

// The latch is set again at the end, since the chip may ignore the latch of an input.
bool pm1_make_output(const pm1_t *pm1, uint8_t pin, bool high) {
    return make_gpio(pm1, pin) && pm1_set_pin(pm1, pin, high) && update_pin(pm1, PM1_OPEN_DRAIN, pin, false) &&
           update_pin(pm1, PM1_DIRECTION, pin, true) && pm1_set_pin(pm1, pin, high);
}

static bool read_millivolts(const pm1_t *pm1, uint8_t reg, int *millivolts) {
    uint8_t bytes[2];
    if (!chip_read(&pm1->chip, reg, bytes, sizeof bytes)) {
        return false;
    }
    *millivolts = bytes[0] | bytes[1] << 8;
    return true;
}

bool pm1_power_grove(const pm1_t *pm1) {
    int millivolts = 0;
    if (!read_millivolts(pm1, PM1_GROVE_MV, &millivolts)) {
        return false;
    }
    if (millivolts > PM1_SUPPLY_MV) {
        return true;
    }
    if (!chip_update(&pm1->chip, PM1_RAILS, PM1_GROVE_BOOST, 0xFF)) {
        return false;
    }
    pm1->chip.bus->wait(PM1_SENSOR_START_MS);
    return true;
}

board_battery_t pm1_read_battery(pm1_t *pm1) {
    int cell_mv = 0;
    int usb_mv = 0;
    uint8_t pins = 0;
    bool answered = read_millivolts(pm1, PM1_BATTERY_MV, &cell_mv) && read_millivolts(pm1, PM1_USB_MV, &usb_mv) &&
                    chip_read(&pm1->chip, PM1_INPUT, &pins, 1);
    bool plugged = usb_mv > PM1_SUPPLY_MV;
    int8_t percent = battery_sample(&pm1->battery, answered ? cell_mv : 0, plugged);
    if (percent < 0) {
        pm1->battery_fault = answered ? BATTERY_IMPLAUSIBLE : "no answer from the M5PM1";
        return (board_battery_t){.percent = -1};
    }
    pm1->battery_fault = NULL;
    return (board_battery_t){
        .percent = percent, .plugged = plugged, .charging = plugged && !(pins >> pm1->charger_pin & 1)};
}

void pm1_power_off(const pm1_t *pm1) {
    pm1->chip.bus->wait(PM1_BEFORE_COMMAND_MS); // M5Stack's own library always rests here.
    chip_set(&pm1->chip, PM1_COMMAND, PM1_POWER_OFF);
    pm1->chip.bus->wait(PM1_POWER_OFF_MS);
}

void pm1_report(const pm1_t *pm1, board_reporter_t report) {
    report("power", pm1->fault);
    report("battery", pm1->battery_fault);
}
