#include "samples.h"

#include "contract_limits.h"

enum {
    SAMPLES_A_MS = LIMIT_PCM_RATE_HZ / 1000,
    TONE_SAMPLES = LIMIT_BEEP_TONE_MS * SAMPLES_A_MS,
    REST_SAMPLES = LIMIT_BEEP_REST_MS * SAMPLES_A_MS,
    WAVE_SAMPLES = LIMIT_PCM_RATE_HZ / LIMIT_BEEP_HZ,
    BEEP_LEVEL = 6000, // A square wave at full scale would be harsh on a desk, and strains the small cells.
    BOOST = 8,
    OFFSET_SAMPLES = 64, // The offset is a mean over about this many, which cuts below 40 Hz.
    JUDGED_SAMPLES = 250 * SAMPLES_A_MS,
};

_Static_assert(LIMIT_PCM_RATE_HZ % (2 * LIMIT_BEEP_HZ) == 0, "half a wave must be a whole number of samples");

const size_t samples_in_beep = LIMIT_BEEP_TONES * (TONE_SAMPLES + REST_SAMPLES) - REST_SAMPLES;

static int16_t beep_sample(size_t n) {
    size_t in_tone = n % (TONE_SAMPLES + REST_SAMPLES);
    if (n >= samples_in_beep || in_tone >= TONE_SAMPLES) {
        return 0;
    }
    return in_tone % WAVE_SAMPLES < WAVE_SAMPLES / 2 ? BEEP_LEVEL : -BEEP_LEVEL;
}

void samples_beep(int16_t *samples, size_t from, size_t count) {
    for (size_t i = 0; i < count; i++) {
        samples[i] = beep_sample(from + i);
    }
}

void samples_tone(uint32_t *phase, uint16_t hz, int16_t *samples, size_t count) {
    int level = hz != 0 ? BEEP_LEVEL : 0;
    for (size_t i = 0; i < count; i++) {
        samples[i] = (int16_t)(*phase < LIMIT_PCM_RATE_HZ / 2 ? level : -level);
        *phase = (*phase + hz) % LIMIT_PCM_RATE_HZ;
    }
}

void samples_boost(int32_t *offset, int16_t *samples, size_t count) {
    for (size_t i = 0; i < count; i++) {
        int32_t centred = samples[i] - *offset / OFFSET_SAMPLES;
        *offset += centred;
        int32_t loud = centred * BOOST;
        loud = loud > INT16_MAX ? INT16_MAX : loud;
        samples[i] = (int16_t)(loud < INT16_MIN ? INT16_MIN : loud);
    }
}

void samples_measure(samples_range_t *range, const int16_t *samples, size_t count) {
    for (size_t i = 0; i < count; i++, range->count++) {
        if (range->count == 0 || samples[i] < range->lowest) {
            range->lowest = samples[i];
        }
        if (range->count == 0 || samples[i] > range->highest) {
            range->highest = samples[i];
        }
    }
}

bool samples_are_dead(const samples_range_t *range) {
    return range->count >= JUDGED_SAMPLES && range->lowest == range->highest;
}
