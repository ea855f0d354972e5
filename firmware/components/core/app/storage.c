// What outlives a restart. docs/contributing/device-link.md gives the stored formats.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "internal.h"

#define STORED_VERSION 1

// Both are made of bytes alone, so they have no padding and no byte order.
typedef struct {
    uint8_t version, language, brightness, swipe_reversed, muted;
} stored_settings_t;

typedef struct {
    uint8_t version;
    app_pairing_t slots[LIMIT_PAIRINGS];
} stored_pairings_t;

static bool load_whole(const app_t *app, const char *key, void *value, size_t size) {
    return app->port.load(app->port.context, key, value, size) == size && *(uint8_t *)value == STORED_VERSION;
}

static bool load_settings(const app_t *app, stored_settings_t *stored) {
    return load_whole(app, "settings", stored, sizeof *stored) && stored->language < DIAL_LANGUAGES &&
           stored->brightness >= LIMIT_BRIGHTNESS_FLOOR && stored->brightness <= 100;
}

static stored_settings_t settings_record(const dial_settings_t *settings) {
    return (stored_settings_t){STORED_VERSION, settings->language, settings->brightness, settings->swipe_reversed,
                               settings->muted};
}

static void load_touch_map(app_t *app) {
    uint8_t record[TOUCH_RECORD_BYTES];
    size_t size = app->port.load(app->port.context, "touch", record, sizeof record);
    app->calibrated = touch_map_decode(&app->dial.touch_map, record, size);
    app->saved_map = app->dial.touch_map.generation;
}

void storage_report_touch_map(app_t *app) {
    char fact[32] = "none";
    if (app->calibrated) {
        (void)snprintf(fact, sizeof fact, "generation=%" PRIu32, app->saved_map);
    }
    send_evidence(app, "TOUCHMAP", fact);
}

void storage_save_touch_map(app_t *app) {
    const touch_map_t *map = &app->dial.touch_map;
    if (map->generation == app->saved_map) {
        return;
    }
    app->saved_map = map->generation;
    app->calibrated = true;
    uint8_t record[TOUCH_RECORD_BYTES];
    touch_map_encode(map, record);
    if (!app->port.save(app->port.context, "touch", record, sizeof record)) {
        app_toast(app, "Couldn't save the calibration");
    }
    storage_report_touch_map(app);
}

void storage_load(app_t *app) {
    load_touch_map(app);
    stored_settings_t settings;
    if (load_settings(app, &settings)) {
        app->dial.settings = (dial_settings_t){.language = settings.language,
                                               .brightness = settings.brightness,
                                               .swipe_reversed = settings.swipe_reversed != 0,
                                               .muted = settings.muted != 0};
    }
    app->saved = app->dial.settings;

    stored_pairings_t pairings;
    if (load_whole(app, "pairings", &pairings, sizeof pairings)) {
        for (size_t i = 0; i < LIMIT_PAIRINGS; i++) {
            memcpy(app->pairings[i].client, pairings.slots[i].client, LIMIT_CLIENT_BYTES);
            memcpy(app->pairings[i].token, pairings.slots[i].token, LIMIT_TOKEN_BYTES);
        }
    }
}

// Only what changed is laid over the stored value, which another virtual dial may have written meanwhile.
void storage_save_settings(app_t *app) {
    stored_settings_t now = settings_record(&app->dial.settings);
    stored_settings_t before = settings_record(&app->saved);
    if (memcmp(&now, &before, sizeof now) == 0) {
        return;
    }
    stored_settings_t stored;
    if (!load_settings(app, &stored)) {
        stored = now;
    }
    for (size_t i = 0; i < sizeof stored; i++) {
        if (((uint8_t *)&now)[i] != ((uint8_t *)&before)[i]) {
            ((uint8_t *)&stored)[i] = ((uint8_t *)&now)[i];
        }
    }
    app->saved = app->dial.settings;
    if (!app->port.save(app->port.context, "settings", &stored, sizeof stored)) {
        app_toast(app, "Couldn't save the settings");
    }
}

// Pairings take effect only once stored, so that hello never claims one that a restart would lose.
static void store_pairings(app_t *app, const stored_pairings_t *stored) {
    if (app->port.save(app->port.context, "pairings", stored, sizeof *stored)) {
        memcpy(app->pairings, stored->slots, sizeof app->pairings);
    } else {
        app_toast(app, "Couldn't save the pairing");
    }
}

// Starts from the current pairings, less this client's.
static void pairings_without(const app_t *app, span_t client, stored_pairings_t *stored) {
    *stored = (stored_pairings_t){.version = STORED_VERSION};
    for (size_t i = 0; i < LIMIT_PAIRINGS; i++) {
        if (!span_is(client, app->pairings[i].client)) {
            stored->slots[i] = app->pairings[i];
        }
    }
}

static bool is_word(span_t text, size_t least, size_t most) {
    for (size_t i = 0; i < text.size; i++) {
        if (text.bytes[i] <= ' ' || text.bytes[i] > '~' || text.bytes[i] == ',') {
            return false;
        }
    }
    return text.size >= least && text.size <= most;
}

bool storage_pair(app_t *app, const message_t *message) {
    if (!is_word(message->client, 1, LIMIT_CLIENT_BYTES) ||
        !is_word(message->token, LIMIT_TOKEN_BYTES, LIMIT_TOKEN_BYTES)) {
        return false;
    }
    stored_pairings_t stored;
    pairings_without(app, message->client, &stored);
    for (size_t i = 0; i < LIMIT_PAIRINGS; i++) {
        app_pairing_t *slot = &stored.slots[i];
        if (slot->client[0] == '\0') {
            utf8_copy(slot->client, sizeof slot->client, message->client);
            utf8_copy(slot->token, sizeof slot->token, message->token);
            store_pairings(app, &stored);
            return true;
        }
    }
    app_toast(app, "Paired with too many computers. Run agent-dial forget on one");
    return true;
}

void storage_forget(app_t *app, span_t client) {
    stored_pairings_t stored = {.version = STORED_VERSION};
    if (client.size > 0) {
        pairings_without(app, client, &stored);
    }
    store_pairings(app, &stored);
}
