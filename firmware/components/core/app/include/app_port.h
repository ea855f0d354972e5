// What the firmware needs from the thing it runs on. A board is one port and the virtual dial is another.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "scene.h"
#include "sink.h"

typedef enum { APP_CUE_DONE, APP_CUE_QUESTION } app_cue_t;

// What drawing has cost since the start.
typedef struct {
    uint16_t width, height;
    uint32_t updates;   // of the panel
    uint32_t pixels;    // sent to the panel
    uint32_t pool;      // the renderer's memory, in bytes
    uint32_t pool_peak; // the most of it that was ever in use
} app_display_t;

// No callback may block for long or call back into the app. Each gets context first.
typedef struct {
    void *context;

    const char *version;  // of the firmware
    const char *hardware; // such as "m5stack-stopwatch" or "virtual"
    const char *mac;      // "aa:bb:cc:dd:ee:ff"
    dial_form_t form;
    uint16_t window; // bytes that the link can hold unread; 0 if it has back-pressure

    // Sends bytes to the hub, or drops them if nobody reads. A frame may take several calls.
    void (*send)(void *context, const void *bytes, size_t size);

    // Says that a hub has sent its welcome over USB. It may be NULL.
    void (*welcomed)(void *context);

    // Shows a scene, which counts as seen once this returns true. After false, nothing on it can be allowed and it is
    // presented again at the next tick. It stays unchanged until the next call into the app.
    bool (*present)(void *context, const scene_t *scene);

    // Draws the last scene afresh into a sink, from the top, as little-endian RGB565. Shoot and measure are both NULL
    // in a port that draws no pixels.
    void (*shoot)(void *context, sink_t pixels);
    app_display_t (*measure)(void *context);

    // Sets the panel's brightness in percent; 0 puts it to sleep.
    void (*light)(void *context, uint8_t percent);

    // Plays the beep. Mute and the rate limit have been applied.
    void (*cue)(void *context, app_cue_t cue);

    // Sounds a tone until the next call; 0 Hz is silence. It is called only once a source has set the app's tone.
    void (*tone)(void *context, uint16_t hz);

    // Starts or stops the microphone, whose samples go to app_audio.
    void (*listen)(void *context, bool on);

    // Reads a stored value and returns its size, or 0 if there is none or it does not fit.
    size_t (*load)(void *context, const char *key, void *value, size_t capacity);

    // Replaces a stored value, whole or not at all. Keys are at most 15 lower-case letters.
    bool (*save)(void *context, const char *key, const void *value, size_t size);
} app_port_t;
