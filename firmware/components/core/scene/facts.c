#include "facts.h"

#define LOW_PERCENT 20
#define HALF_PERCENT 60
#define SECOND_MS 1000u
#define MINUTE_MS 60000u
#define HOUR_MS 3600000u

static const char *const verbs[] = {
    "Working…",   "Brewing…",   "Cooking…",     "Churning…",  "Frosting…", "Simmering…",  "Tinkering…",
    "Conjuring…", "Composing…", "Percolating…", "Wrangling…", "Hatching…", "Concocting…", "Puttering…",
};

tally_t fact_tally(const dial_t *dial) {
    tally_t tally = {0};
    for (int i = 0; i < dial->count; i++) {
        bool asking = dial_is_asking(&dial->sessions[i]);
        tally.waiting += asking;
        tally.working += dial->sessions[i].working && !asking;
    }
    return tally;
}

battery_level_t fact_battery(const dial_device_t *device) {
    if (device->charging) {
        return BATTERY_CHARGING;
    }
    if (device->battery <= LOW_PERCENT) {
        return BATTERY_LOW;
    }
    return device->battery <= HALF_PERCENT ? BATTERY_HALF : BATTERY_FULL;
}

const char *fact_language(const dial_t *dial) {
    // In the order of dial_language_code. The fonts have no kanji, so Japanese goes by its English name.
    static const char *const languages[DIAL_LANGUAGES] = {"English",  "Tiếng Việt", "Español",
                                                          "Français", "Japanese",   "Italiano"};
    return languages[dial->settings.language];
}

position_t fact_question(const dial_t *dial) {
    position_t position = {dial->card.question, 0};
    card_question_t question;
    while (card_question(dial_card_text(dial), position.count, &question)) {
        position.count++;
    }
    return position;
}

phrase_t fact_origin(const dial_session_t *session) {
    phrase_t origin = {""};
    phrase_list(&origin, session->harness);
    phrase_list(&origin, session->details.branch);
    return origin;
}

phrase_t fact_verb(canvas_t *canvas, const dial_session_t *session) {
    uint32_t elapsed = canvas->dial->now - session->turn_began;
    draw_every(canvas, elapsed, elapsed < HOUR_MS ? SECOND_MS : FACT_VERB_MS);
    if (session->details.progress.known) {
        return phrase_number("", session->details.progress.value, "% ·");
    }
    phrase_t verb = {""};
    phrase_list(&verb, verbs[elapsed / FACT_VERB_MS % (sizeof verbs / sizeof verbs[0])]);
    return verb;
}

static phrase_t two_units(uint32_t whole, const char *unit, uint32_t part, const char *part_unit) {
    phrase_t start = phrase_number("", whole, unit);
    phrase_t tens = phrase_number(start.text, part / 10, "");
    return phrase_number(tens.text, part % 10, part_unit);
}

phrase_t fact_elapsed(uint32_t ms) {
    if (ms >= HOUR_MS) {
        return two_units(ms / HOUR_MS, "h ", ms / MINUTE_MS % 60, "m");
    }
    if (ms >= MINUTE_MS) {
        return two_units(ms / MINUTE_MS, "m ", ms / SECOND_MS % 60, "s");
    }
    return phrase_number("", ms / SECOND_MS, "s");
}

phrase_t fact_row_age(canvas_t *canvas, const dial_session_t *session) {
    static const struct {
        uint32_t ms;
        const char *name;
    } units[] = {{SECOND_MS, "s"}, {MINUTE_MS, "m"}, {HOUR_MS, "h"}, {24 * HOUR_MS, "d"}};
    uint32_t age = canvas->dial->now - session->row_filed;
    size_t unit = sizeof units / sizeof units[0] - 1;
    while (unit > 0 && age < units[unit].ms) {
        unit--;
    }
    draw_every(canvas, age, units[unit].ms);
    return phrase_number("", age / units[unit].ms, units[unit].name);
}

span_t fact_row_text(const dial_session_t *session) {
    bool asks = session->row == DIAL_ROW_QUESTION;
    const char *text = asks ? session->request.preview : session->recap;
    const char *otherwise = asks ? "Waiting for you" : "Done";
    return span_of(text[0] != '\0' ? text : otherwise);
}

phrase_t fact_position(const char *prefix, position_t position) {
    if (position.count < 2) {
        return (phrase_t){""};
    }
    phrase_t index = phrase_number(prefix, position.index + 1, "/");
    return phrase_number(index.text, position.count, "");
}
