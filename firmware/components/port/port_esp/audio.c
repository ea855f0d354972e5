// The audio task, which plays cues, plays tones or records, one at a time.
#include "board.h"
#include "esp_attr.h"
#include "freertos/FreeRTOS.h"
#include "freertos/stream_buffer.h"
#include "internal.h"

#define BLOCK_SAMPLES (LIMIT_PCM_FRAME_BYTES / sizeof(int16_t))

// 240 ms, which outlasts a frame that repaints the whole panel.
#define QUEUE_BYTES (LIMIT_PCM_RATE_HZ * sizeof(int16_t) * 240 / 1000)

#define FAILED_MICROPHONE_REST_MS 20
#define FAILED_SPEAKER_REST_MS 100

// The speaker stays on for a quarter of a second of silence, so that it does not click between notes.
#define LINGERING_BLOCKS 25

// Cues are notification bits, so any number of them wait in no space at all.
enum { WAKE_DONE = 1, WAKE_QUESTION = 2 };

static StreamBufferHandle_t recorded;
static _Atomic bool wanted;
static _Atomic uint32_t pitch;

static struct {
    uint32_t cues;
    uint8_t silent_blocks;
    bool ended;
} tune;

// Returns the cues that were asked for meanwhile.
static uint32_t record(void) {
    static int16_t block[BLOCK_SAMPLES];
    uint32_t cues = 0;
    size_t dropped = 0;
    board_listen(true);
    while (wanted) {
        size_t size = board_read_microphone(block, BLOCK_SAMPLES) * sizeof *block;
        dropped += size - xStreamBufferSend(recorded, block, size, 0);
        task_wake(TASK_DIAL, 0);
        cues |= task_sleep(size == 0 ? FAILED_MICROPHONE_REST_MS : 0);
    }
    board_listen(false);
    if (dropped > 0) {
        logs_printf("AD_MIC dropped=%zu", dropped / sizeof *block);
    }
    return cues;
}

static bool follow_pitch(uint16_t *hz) {
    tune.cues = task_sleep(0);
    *hz = (uint16_t)pitch;
    tune.silent_blocks = *hz == 0 ? tune.silent_blocks + 1 : 0;
    tune.ended = wanted || tune.cues != 0 || tune.silent_blocks > LINGERING_BLOCKS;
    return !tune.ended;
}

// Returns the cues that cut it short.
static uint32_t play_tones(void) {
    tune.silent_blocks = 0;
    tune.ended = false;
    board_play(follow_pitch);
    return tune.ended ? tune.cues : task_sleep(FAILED_SPEAKER_REST_MS);
}

static void run_audio(void) {
    for (;;) {
        uint32_t cues = wanted ? record() : pitch != 0 ? play_tones() : task_sleep(UINT32_MAX);
        if (cues != 0) {
            board_cue((cues & WAKE_QUESTION) != 0);
        }
    }
}

// The queue lies in the RTC's slow memory, whose 8 KB are no part of the heap. FreeRTOS leaves one byte of it empty.
void audio_start(void) {
    static RTC_NOINIT_ATTR uint8_t bytes[QUEUE_BYTES + 1];
    static StaticStreamBuffer_t queue;
    recorded = xStreamBufferCreateStatic(sizeof bytes, 1, bytes, &queue);
    task_start(TASK_AUDIO, run_audio);
}

void audio_deliver(app_t *app) {
    int16_t block[BLOCK_SAMPLES];
    for (size_t at = 0; at < QUEUE_BYTES && !xStreamBufferIsEmpty(recorded); at += sizeof block) {
        app_audio(app, block, xStreamBufferReceive(recorded, block, sizeof block, 0) / sizeof *block);
    }
}

void audio_cue(void *context, app_cue_t cue) {
    (void)context;
    task_wake(TASK_AUDIO, cue == APP_CUE_QUESTION ? WAKE_QUESTION : WAKE_DONE);
}

void audio_tone(void *context, uint16_t hz) {
    (void)context;
    pitch = hz;
    task_wake(TASK_AUDIO, 0);
}

void audio_listen(void *context, bool on) {
    (void)context;
    wanted = on;
    task_wake(TASK_AUDIO, 0);
}
