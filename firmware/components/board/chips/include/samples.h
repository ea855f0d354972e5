// The speaker's samples, and what the microphone's samples say about the microphone. All are mono, at the link's rate.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The length of the beep, in samples.
extern const size_t samples_in_beep;

// Writes count samples of the beep, starting at the one numbered from. Past its end there is silence.
void samples_beep(int16_t *samples, size_t from, size_t count);

// Writes the next count samples of a tone, or of silence for 0 Hz. It keeps its place in the wave in phase, which
// starts at 0.
void samples_tone(uint32_t *phase, uint16_t hz, int16_t *samples, size_t count);

// Makes a PDM microphone's faint samples as loud as a codec's, and takes out their offset. It keeps its estimate of
// the offset in offset, which starts at 0.
void samples_boost(int32_t *offset, int16_t *samples, size_t count);

// The range of a recording so far. Zero it to start one.
typedef struct {
    uint32_t count;
    int16_t lowest, highest;
} samples_range_t;

void samples_measure(samples_range_t *range, const int16_t *samples, size_t count);

// Tells whether a recording is long enough to judge and all its samples are equal, which means a dead microphone.
bool samples_are_dead(const samples_range_t *range);
