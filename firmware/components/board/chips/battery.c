#include "battery.h"

enum {
    LEAST_MV = 2500,
    FLAT_MV = 3200,
    EMPTY_MV = 3300,
    FULL_MV = 4200,
    MOST_MV = 5000,
    FILTER_SAMPLES = 8,
    FLAT_SAMPLES = 30, // far longer than any beep or burst of radio pulls the voltage down
};

int8_t battery_sample(battery_t *battery, int millivolts, bool plugged) {
    if (millivolts < LEAST_MV || millivolts > MOST_MV) {
        battery->flat_samples = 0;
        return -1;
    }
    if (plugged || millivolts >= FLAT_MV) {
        battery->flat_samples = 0;
    } else if (!battery_is_flat(battery)) {
        battery->flat_samples++;
    }

    int32_t step = millivolts * 1000 - battery->microvolts;
    battery->microvolts += battery->microvolts == 0 ? step : step / FILTER_SAMPLES;

    const int32_t microvolts_a_percent = (FULL_MV - EMPTY_MV) * 10;
    int32_t percent = (battery->microvolts - EMPTY_MV * 1000 + microvolts_a_percent / 2) / microvolts_a_percent;
    if (percent < 0) {
        return 0;
    }
    return (int8_t)(percent > 100 ? 100 : percent);
}

bool battery_is_flat(const battery_t *battery) {
    return battery->flat_samples == FLAT_SAMPLES;
}
