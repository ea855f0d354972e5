#include "calendar.h"

// The calendar's arithmetic counts from 1 March of the year 0, so that a leap day ends its year.
#define DAYS_TO_1970 719468

int calendar_days(int year, int month, int day) {
    year -= month <= 2;
    int day_of_year = (153 * ((month + 9) % 12) + 2) / 5 + day - 1;
    return year * 365 + year / 4 - year / 100 + year / 400 + day_of_year - DAYS_TO_1970;
}

int calendar_weekday(int days) {
    return (days + 4) % 7;
}

calendar_date_t calendar_date(int64_t time) {
    int days = (int)(time / DAY_SECONDS);
    calendar_date_t date = {.year = 1970 + days / 366, .month = 12, .weekday = calendar_weekday(days)};
    while (calendar_days(date.year + 1, 1, 1) <= days) {
        date.year++;
    }
    while (date.month > 1 && calendar_days(date.year, date.month, 1) > days) {
        date.month--;
    }
    date.day = days - calendar_days(date.year, date.month, 1) + 1;
    date.second = (int)(time % DAY_SECONDS);
    return date;
}
