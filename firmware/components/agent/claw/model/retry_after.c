// The ways in which a server says how long to wait.
#include <string.h>

#include "calendar.h"
#include "failure.h"

#define LONGEST_WAIT_MS 2000000000

// Reads a decimal that may have a fraction, as "1.5" and "48s" do, and multiplies it. Anything else is zero.
static int64_t scaled_decimal(const char *text, int64_t unit) {
    int64_t value = 0;
    for (; *text >= '0' && *text <= '9'; text++) {
        value = value < LONGEST_WAIT_MS ? value * 10 + (*text - '0') * unit : value;
    }
    if (*text == '.') {
        for (text++; *text >= '0' && *text <= '9'; text++) {
            unit /= 10;
            value += (*text - '0') * unit;
        }
    }
    return value;
}

// Reads a date like "Sun, 06 Nov 1994 08:49:37 GMT" as seconds since 1970. Anything else is zero.
static int64_t http_date(const char *text) {
    static const char months[] = "JanFebMarAprMayJunJulAugSepOctNovDec";
    if (strlen(text) != strlen("Sun, 06 Nov 1994 08:49:37 GMT")) {
        return 0;
    }
    for (size_t month = 0; month < 12; month++) {
        if (memcmp(months + 3 * month, text + 8, 3) == 0) {
            int year = (int)(scaled_decimal(text + 12, 1) % 10000);
            int64_t days = calendar_days(year, (int)month + 1, 1) + scaled_decimal(text + 5, 1) - 1;
            return days * DAY_SECONDS + scaled_decimal(text + 17, 3600) + scaled_decimal(text + 20, 60) +
                   scaled_decimal(text + 23, 1);
        }
    }
    return 0;
}

uint32_t claw_retry_after(const claw_response_t *response, const char *retry_delay, int64_t utc) {
    const int64_t waits[] = {
        scaled_decimal(response->retry_after_ms, 1),
        scaled_decimal(response->retry_after, 1000),
        utc == 0 ? 0 : (http_date(response->retry_after) - utc) * 1000,
        scaled_decimal(retry_delay, 1000),
    };
    for (size_t i = 0; i < sizeof waits / sizeof *waits; i++) {
        if (waits[i] > 0) {
            return (uint32_t)(waits[i] < LONGEST_WAIT_MS ? waits[i] : LONGEST_WAIT_MS);
        }
    }
    return 0;
}
