// The speaker and the microphone, on I2S port 0, for the audio task.
#pragma once

#include "board.h"
#include "chip.h"
#include "driver/gpio.h"

typedef struct {
    gpio_num_t mclk, bclk, ws, out, in; // GPIO_NUM_NC for none
} sound_pins_t;

// Starts the clocks, for good, and then an ES8311 on the board's I2C bus.
void sound_start_codec(sound_pins_t pins);

// For a plain amplifier and a PDM microphone that share a pin. Each of these closes what was open before.
void sound_open_amplifier(sound_pins_t pins);
void sound_open_pdm(gpio_num_t clock, gpio_num_t in);
void sound_close(void);

// Plays the beep after a moment of silence, in which an amplifier can start, and returns when it has been heard.
void sound_beep(void);

// Does the same for a tune.
void sound_play(board_tune_t tune);

// These two are board_listen and board_read_microphone. Each recording's range is logged when it ends.
void sound_listen(bool on);
size_t sound_read(int16_t *samples, size_t count);

// Reports the parts "speaker" and "microphone".
void sound_report(board_reporter_t report);
