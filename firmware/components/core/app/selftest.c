// The self-test's use of the port: its beep, and its results, which are stored and told to each hub.
#include <stdio.h>
#include <string.h>

#include "internal.h"

#define KEY "selftest"
#define STORED_VERSION 1
#define BEEP_EVERY_MS 1500

void selftest_report(app_t *app) {
    static const char *const parts[SELFTEST_PARTS] = {"panel",      "touch",   "buttons", "speaker",
                                                      "microphone", "battery", "wifi"};
    static const char *const results[] = {
        [SELFTEST_SKIPPED] = "skipped", [SELFTEST_PASSED] = "passed", [SELFTEST_FAILED] = "failed"};
    uint8_t stored[1 + SELFTEST_PARTS];
    if (app->port.load(app->port.context, KEY, stored, sizeof stored) != sizeof stored || stored[0] != STORED_VERSION) {
        send_evidence(app, "SELFTEST", "none");
        return;
    }
    for (size_t i = 0; i < SELFTEST_PARTS; i++) {
        char fact[sizeof "microphone skipped"];
        if (stored[1 + i] <= SELFTEST_FAILED &&
            snprintf(fact, sizeof fact, "%s %s", parts[i], results[stored[1 + i]]) > 0) {
            send_evidence(app, "SELFTEST", fact);
        }
    }
}

static void save_results(app_t *app) {
    uint8_t stored[1 + SELFTEST_PARTS] = {STORED_VERSION};
    memcpy(stored + 1, app->dial.selftest.results, SELFTEST_PARTS);
    if (!app->port.save(app->port.context, KEY, stored, sizeof stored)) {
        app_toast(app, "Couldn't save the results");
    }
    selftest_report(app);
}

uint32_t selftest_poll(app_t *app) {
    const dial_t *dial = &app->dial;
    bool finished = dial->selftest.running && dial->selftest.step == SELFTEST_PARTS;
    if (finished && !app->selftest_saved) {
        save_results(app);
    }
    app->selftest_saved = finished;
    if (!dial_is_testing(dial, SELFTEST_SPEAKER)) {
        return UINT32_MAX;
    }
    // The person has asked for this sound, so mute does not hold it back.
    if (dial->now - app->cued_at >= BEEP_EVERY_MS) {
        app->cued_at = dial->now;
        app->port.cue(app->port.context, APP_CUE_QUESTION);
    }
    return BEEP_EVERY_MS - (dial->now - app->cued_at);
}
