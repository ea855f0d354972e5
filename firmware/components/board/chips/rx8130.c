#include "rx8130.h"

#include "calendar.h"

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

static uint8_t to_bcd(int value) {
    return (uint8_t)((value / 10) << 4 | value % 10);
}

// Returns UINT8_MAX, which no field can hold, for a byte that is not BCD.
static int from_bcd(uint8_t bcd) {
    return (bcd & 0x0F) > 9 ? UINT8_MAX : (bcd >> 4) * 10 + (bcd & 0x0F);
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
    int second = from_bcd(time[SECOND]);
    int minute = from_bcd(time[MINUTE]);
    int hour = from_bcd(time[HOUR]);
    int day = from_bcd(time[DAY]);
    int month = from_bcd(time[MONTH]);
    int year = 2000 + from_bcd(time[YEAR]);
    int days = calendar_days(year, month, day);
    if (second > 59 || minute > 59 || hour > 23 || month < 1 || month > 12 || year > 2099 || day < 1 ||
        days >= calendar_days(year, month + 1, 1)) {
        return false;
    }
    *unix_seconds = (uint32_t)days * DAY_SECONDS + (uint32_t)(hour * 3600 + minute * 60 + second);
    return true;
}

bool rx8130_set(const chip_t *chip, uint32_t unix_seconds) {
    if (unix_seconds < START_OF_2000 || unix_seconds >= START_OF_2100) {
        return false;
    }
    calendar_date_t date = calendar_date(unix_seconds);
    const uint8_t time[TIME_REGISTERS] = {
        [SECOND] = to_bcd(date.second % 60),
        [MINUTE] = to_bcd(date.second / 60 % 60),
        [HOUR] = to_bcd(date.second / 3600),
        [WEEKDAY] = (uint8_t)(1U << date.weekday),
        [DAY] = to_bcd(date.day),
        [MONTH] = to_bcd(date.month),
        [YEAR] = to_bcd(date.year - 2000),
    };
    return chip_set(chip, RX8130_CONTROL, RX8130_STOPPED) && chip_write(chip, RX8130_TIME, time, sizeof time) &&
           chip_set(chip, RX8130_FLAGS, 0) && chip_set(chip, RX8130_CONTROL, 0);
}
