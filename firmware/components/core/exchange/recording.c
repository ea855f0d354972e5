// A recording on its way to a hub on Wi-Fi. It is coded as Yamaha's 4-bit ADPCM, and waits in memory that the port
// lends until the hub's next request takes it.
#include <stdlib.h>
#include <string.h>

#include "base64.h"
#include "internal.h"

// A reply is due for a tenth of a second of sound.
#define DUE_BYTES (LIMIT_PCM_RATE_HZ / 2 / 10)
#define LEAST_STEP 127
#define MOST_STEP 24576

static int clamp(int value, int least, int most) {
    if (value < least) {
        return least;
    }
    return value > most ? most : value;
}

static uint8_t encode(exchange_sound_t *sound, int sample) {
    static const int scales[] = {230, 230, 230, 230, 307, 409, 512, 614};
    int error = sample - sound->predicted;
    int size = clamp(abs(error) * 4 / sound->step, 0, 7);
    int change = sound->step * (2 * size + 1) / 8;
    sound->predicted = clamp(sound->predicted + (error < 0 ? -change : change), INT16_MIN, INT16_MAX);
    sound->step = clamp(sound->step * scales[size] / 256, LEAST_STEP, MOST_STEP);
    return (uint8_t)(size | (error < 0) << 3);
}

void recording_begin(exchange_t *exchange, const exchange_client_t *client) {
    uint8_t *bytes = exchange->sound.bytes;
    bytes = bytes != NULL ? bytes : exchange->port.lend(exchange->port.context, true);
    exchange->sound = (exchange_sound_t){.bytes = bytes, .lease = client->lease, .step = LEAST_STEP};
}

bool recording_add(void *context, const int16_t *samples, size_t count) {
    exchange_sound_t *sound = &((exchange_t *)context)->sound;
    if (sound->bytes == NULL || sound->size + (count + 1) / 2 > EXCHANGE_SOUND_BYTES) {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        uint8_t code = encode(sound, samples[i]);
        if (sound->has_half) {
            sound->bytes[sound->size++] = (uint8_t)(sound->half | code << 4);
        }
        sound->half = code;
        sound->has_half = !sound->has_half;
    }
    return true;
}

static bool is_for(const exchange_sound_t *sound, const exchange_client_t *client) {
    return sound->bytes != NULL && sound->lease == client->lease;
}

bool recording_waits(const exchange_t *exchange, const exchange_client_t *client) {
    return is_for(&exchange->sound, client) && exchange->sound.size - exchange->sound.sent >= DUE_BYTES;
}

void recording_assign(exchange_t *exchange, const exchange_client_t *client) {
    exchange_sound_t *sound = &exchange->sound;
    if (is_for(sound, client)) {
        sound->reply = client->recent[0].seq;
        sound->sent = sound->size;
    }
}

void recording_release(exchange_t *exchange, const exchange_client_t *client) {
    exchange_sound_t *sound = &exchange->sound;
    if (is_for(sound, client) && sound->reply != client->recent[0].seq) {
        sound->size -= sound->sent;
        memmove(sound->bytes, sound->bytes + sound->sent, sound->size);
        sound->at += (uint32_t)sound->sent;
        sound->sent = 0;
    }
}

void recording_write(json_writer_t *json, const exchange_t *exchange, const exchange_client_t *client, uint32_t seq) {
    const exchange_sound_t *sound = &exchange->sound;
    if (is_for(sound, client) && sound->reply == seq && sound->sent > 0) {
        json_begin_object(json, NULL);
        json_put_string(json, "t", "voice.sound");
        json_put_number(json, "at", sound->at);
        base64_write(json_begin_string(json, "data"), (span_t){(const char *)sound->bytes, sound->sent});
        json_end_string(json);
        json_end_object(json);
    }
}

void recording_poll(exchange_t *exchange) {
    const dial_t *dial = &exchange->app->dial;
    exchange_sound_t *sound = &exchange->sound;
    bool needed =
        dial->voice.phase == DIAL_VOICE_RECORDING || (dial->voice.phase == DIAL_VOICE_ROUTING && sound->size > 0);
    if (sound->bytes != NULL && !needed) {
        exchange->port.lend(exchange->port.context, false);
        *sound = (exchange_sound_t){0};
    }
}
