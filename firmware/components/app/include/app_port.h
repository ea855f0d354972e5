// What the firmware needs from the thing it runs on. A board is one port and the virtual dial is another.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "scene.h"

typedef enum { APP_CUE_DONE, APP_CUE_QUESTION } app_cue_t;

// No callback may block for long or call back into the app. Each gets context first.
typedef struct {
    void *context;

    const char *version;  // of the firmware
    const char *hardware; // such as "m5stack-stopwatch" or "virtual"
    const char *mac;      // "aa:bb:cc:dd:ee:ff"
    uint16_t window;      // bytes that the link can hold unread; 0 if it has back-pressure

    // Sends bytes to the hub, or drops them if nobody reads. A frame may take several calls.
    void (*send)(void *context, const void *bytes, size_t size);

    // Shows a scene, which counts as seen from then on. It stays unchanged until the next call into the app.
    void (*present)(void *context, const scene_t *scene);

    // Sets the panel's brightness in percent; 0 puts it to sleep.
    void (*light)(void *context, uint8_t percent);

    // Plays the beep. Mute and the rate limit have been applied.
    void (*cue)(void *context, app_cue_t cue);

    // Starts or stops the microphone, whose samples go to app_audio.
    void (*listen)(void *context, bool on);

    // Reads a stored value and returns its size, or 0 if there is none or it does not fit.
    size_t (*load)(void *context, const char *key, void *value, size_t capacity);

    // Replaces a stored value, whole or not at all. Keys are at most 15 lower-case letters.
    bool (*save)(void *context, const char *key, const void *value, size_t size);
} app_port_t;
