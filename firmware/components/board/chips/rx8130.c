#include "rx8130.h"

enum {
    RX8130_ADDRESS = 0x32,

    RX8130_TIME = 0x10,
    RX8130_FLAGS = 0x1D,
    RX8130_CONTROL = 0x1E,
    RX8130_POWER = 0x1F,
    RX8130_TRIM = 0x30,

    RX8130_TIME_LOST = 0x02,
    RX8130_STOPPED = 0x40,
    RX8130_BACKUP_AND_CHARGE = 0x30,
};

// The time registers. All are BCD but the weekday, which has one bit for each day from Sunday.
enum { SECOND, MINUTE, HOUR, WEEKDAY, DAY, MONTH, YEAR, TIME_REGISTERS };

#define START_OF_2000 946684800U
#define START_OF_2100 4102444800U
#define DAY_SECONDS 86400U
#define SATURDAY 6U // the first day of 2000

// Months count from 0, as January 2000.
static uint32_t days_in_month(uint32_t month) {
    static const uint8_t days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return month % 48 == 1 ? 29 : days[month % 12];
}

static uint8_t to_bcd(uint32_t value) {
    return (uint8_t)((value / 10) << 4 | value % 10);
}

// Returns UINT8_MAX, which no field can hold, for a byte that is not BCD.
static uint32_t from_bcd(uint8_t bcd) {
    return (bcd & 0x0F) > 9 ? UINT8_MAX : (bcd >> 4) * 10U + (bcd & 0x0FU);
}

bool rx8130_start(chip_t *chip, const chip_bus_t *bus) {
    *chip = (chip_t){.bus = bus, .address = RX8130_ADDRESS};
    // A stopped clock stays stopped, or the stale time in it would pass for the right one.
    return chip_update(chip, RX8130_POWER, RX8130_BACKUP_AND_CHARGE, 0xFF) && chip_set(chip, RX8130_TRIM, 0) &&
           chip_update(chip, RX8130_CONTROL, (uint8_t)~RX8130_STOPPED, 0);
}

bool rx8130_read(const chip_t *chip, uint32_t *unix_seconds) {
    uint8_t status[2];
    uint8_t time[TIME_REGISTERS];
    if (!chip_read(chip, RX8130_FLAGS, status, sizeof status) || status[0] & RX8130_TIME_LOST ||
        status[1] & RX8130_STOPPED || !chip_read(chip, RX8130_TIME, time, sizeof time)) {
        return false;
    }
    uint32_t second = from_bcd(time[SECOND]);
    uint32_t minute = from_bcd(time[MINUTE]);
    uint32_t hour = from_bcd(time[HOUR]);
    uint32_t days = from_bcd(time[DAY]) - 1;
    uint32_t month = from_bcd(time[MONTH]) - 1;
    uint32_t year = from_bcd(time[YEAR]);
    if (second > 59 || minute > 59 || hour > 23 || month > 11 || year > 99 ||
        days >= days_in_month(year * 12 + month)) {
        return false;
    }
    for (uint32_t earlier = 0; earlier < year * 12 + month; earlier++) {
        days += days_in_month(earlier);
    }
    *unix_seconds = START_OF_2000 + days * DAY_SECONDS + hour * 3600 + minute * 60 + second;
    return true;
}

bool rx8130_set(const chip_t *chip, uint32_t unix_seconds) {
    if (unix_seconds < START_OF_2000 || unix_seconds >= START_OF_2100) {
        return false;
    }
    uint32_t days = (unix_seconds - START_OF_2000) / DAY_SECONDS;
    uint32_t weekday = (SATURDAY + days) % 7;
    uint32_t month = 0;
    for (; days >= days_in_month(month); month++) {
        days -= days_in_month(month);
    }
    const uint8_t time[TIME_REGISTERS] = {
        [SECOND] = to_bcd(unix_seconds % 60),
        [MINUTE] = to_bcd(unix_seconds / 60 % 60),
        [HOUR] = to_bcd(unix_seconds / 3600 % 24),
        [WEEKDAY] = (uint8_t)(1U << weekday),
        [DAY] = to_bcd(days + 1),
        [MONTH] = to_bcd(month % 12 + 1),
        [YEAR] = to_bcd(month / 12),
    };
    return chip_set(chip, RX8130_CONTROL, RX8130_STOPPED) && chip_write(chip, RX8130_TIME, time, sizeof time) &&
           chip_set(chip, RX8130_FLAGS, 0) && chip_set(chip, RX8130_CONTROL, 0);
}
