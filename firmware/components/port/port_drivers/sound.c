#include "sound.h"

#include <inttypes.h>

#include "bus.h"
#include "contract_limits.h"
#include "driver/i2s_pdm.h"
#include "driver/i2s_std.h"
#include "es8311.h"
#include "pins.h"
#include "samples.h"

// Each direction has a ring of 80 ms.
#define BLOCK_SAMPLES 160
#define RING_BLOCKS 8

#define LEAD_IN_BLOCKS 3
#define BLOCK_WAIT_MS 100
#define I2S_STUCK "I2S took no samples"
#define NO_I2S "ESP-IDF could not start I2S"

static i2s_chan_handle_t speaker, microphone;
static samples_range_t range;
static chip_fault_t speaker_fault, microphone_fault;

static bool new_channels(i2s_chan_handle_t *out, i2s_chan_handle_t *in) {
    i2s_chan_config_t config = I2S_CHANNEL_DEFAULT_CONFIG(I2S_NUM_0, I2S_ROLE_MASTER);
    config.dma_desc_num = RING_BLOCKS;
    config.dma_frame_num = BLOCK_SAMPLES;
    config.auto_clear = true; // or the end of the beep would repeat for ever
    return i2s_new_channel(&config, out, in) == ESP_OK;
}

static bool set_format(i2s_chan_handle_t channel, sound_pins_t pins, i2s_std_slot_mask_t slots) {
    i2s_std_config_t config = {
        .clk_cfg = I2S_STD_CLK_DEFAULT_CONFIG(LIMIT_PCM_RATE_HZ),
        .slot_cfg = I2S_STD_PHILIPS_SLOT_DEFAULT_CONFIG(I2S_DATA_BIT_WIDTH_16BIT, I2S_SLOT_MODE_MONO),
        .gpio_cfg = {.mclk = pins.mclk, .bclk = pins.bclk, .ws = pins.ws, .dout = pins.out, .din = pins.in},
    };
    config.slot_cfg.slot_mask = slots;
    return i2s_channel_init_std_mode(channel, &config) == ESP_OK;
}

void sound_close(void) {
    if (speaker != NULL) {
        i2s_channel_disable(speaker);
        i2s_del_channel(speaker);
    }
    if (microphone != NULL) {
        i2s_del_channel(microphone);
    }
    speaker = microphone = NULL;
}

void sound_start_codec(sound_pins_t pins) {
    // The channel that is set up first makes the clocks. That has to be the speaker's, which never stops.
    const char *fault = NO_I2S;
    if (new_channels(&speaker, &microphone) && set_format(speaker, pins, I2S_STD_SLOT_LEFT) &&
        set_format(microphone, pins, I2S_STD_SLOT_LEFT) && i2s_channel_enable(speaker) == ESP_OK) {
        fault = es8311_start(&bus, pins.mclk == GPIO_NUM_NC ? ES8311_FROM_BCLK : ES8311_FROM_MCLK);
    }
    speaker_fault = microphone_fault = fault;
    if (fault != NULL) {
        sound_close();
    }
}

void sound_open_amplifier(sound_pins_t pins) {
    sound_close();
    if (!new_channels(&speaker, NULL) || !set_format(speaker, pins, I2S_STD_SLOT_BOTH) ||
        i2s_channel_enable(speaker) != ESP_OK) {
        speaker_fault = NO_I2S;
        sound_close();
    }
}

void sound_open_pdm(gpio_num_t clock, gpio_num_t in) {
    i2s_pdm_rx_config_t config = {
        .clk_cfg = I2S_PDM_RX_CLK_DEFAULT_CONFIG(LIMIT_PCM_RATE_HZ),
        .slot_cfg = I2S_PDM_RX_SLOT_DEFAULT_CONFIG(I2S_DATA_BIT_WIDTH_16BIT, I2S_SLOT_MODE_MONO),
        .gpio_cfg = {.clk = clock, .din = in},
    };
    config.slot_cfg.slot_mask = I2S_PDM_SLOT_RIGHT;
    sound_close();
    if (!new_channels(NULL, &microphone) || i2s_channel_init_pdm_rx_mode(microphone, &config) != ESP_OK) {
        microphone_fault = NO_I2S;
        sound_close();
    }
}

static bool play_block(const int16_t block[BLOCK_SAMPLES]) {
    return i2s_channel_write(speaker, block, BLOCK_SAMPLES * sizeof *block, NULL, BLOCK_WAIT_MS) == ESP_OK;
}

// Plays blocks of the beep, starting at the sample numbered from.
static bool play(size_t from, size_t blocks) {
    int16_t block[BLOCK_SAMPLES];
    for (size_t i = 0; i < blocks; i++) {
        samples_beep(block, from + i * BLOCK_SAMPLES, BLOCK_SAMPLES);
        if (!play_block(block)) {
            return false;
        }
    }
    return true;
}

static bool play_silence(size_t blocks) {
    return play(samples_in_beep, blocks);
}

void sound_beep(void) {
    // A write returns once it is in the ring, so a ringful of silence pushes the last tone out.
    if (speaker != NULL) {
        bool played = play_silence(LEAD_IN_BLOCKS) && play(0, samples_in_beep / BLOCK_SAMPLES + 1 + RING_BLOCKS);
        speaker_fault = played ? NULL : I2S_STUCK;
    }
    LOG_HEALTH("AD_SPEAKER %s", speaker_fault == NULL ? "beep sent" : speaker_fault);
}

void sound_play(board_tune_t tune) {
    if (speaker == NULL) {
        return;
    }
    int16_t block[BLOCK_SAMPLES];
    uint32_t phase = 0;
    bool played = play_silence(LEAD_IN_BLOCKS);
    for (uint16_t hz = 0; played && tune(&hz);) {
        samples_tone(&phase, hz, block, BLOCK_SAMPLES);
        played = play_block(block);
    }
    speaker_fault = played && play_silence(RING_BLOCKS) ? NULL : I2S_STUCK;
}

void sound_listen(bool on) {
    if (on) {
        range = (samples_range_t){0};
        if (microphone != NULL) {
            microphone_fault = i2s_channel_enable(microphone) == ESP_OK ? NULL : "ESP-IDF could not start recording";
        }
        return;
    }
    if (microphone != NULL && i2s_channel_disable(microphone) == ESP_OK && samples_are_dead(&range)) {
        microphone_fault = "every sample of the last recording was the same";
    }
    const char *fault = microphone_fault;
    LOG_HEALTH("AD_MIC samples=%" PRIu32 " lowest=%d highest=%d %s", range.count, range.lowest, range.highest,
               fault == NULL ? "ok" : fault);
}

size_t sound_read(int16_t *samples, size_t count) {
    size_t size = 0;
    if (microphone != NULL &&
        i2s_channel_read(microphone, samples, count * sizeof *samples, &size, BLOCK_WAIT_MS) == ESP_ERR_TIMEOUT) {
        microphone_fault = "I2S gave no samples";
    }
    samples_measure(&range, samples, size / sizeof *samples);
    return size / sizeof *samples;
}

void sound_report(board_reporter_t report) {
    report("speaker", speaker_fault);
    report("microphone", microphone_fault);
}
