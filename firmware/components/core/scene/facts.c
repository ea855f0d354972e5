#include "facts.h"

#include <string.h>

#include "glyph.h"

#define LOW_PERCENT 20
#define HALF_PERCENT 60
#define SHORT_NAME_BYTES 6 // of a quota; after a longer one there is no room for "resets in"
#define SECOND_MS 1000u
#define MINUTE_MS 60000u
#define HOUR_MS 3600000u
#define DAY_MS (24 * HOUR_MS)

static const char *const verbs[] = {
    "Working…",   "Brewing…",   "Cooking…",     "Churning…",  "Frosting…", "Simmering…",  "Tinkering…",
    "Conjuring…", "Composing…", "Percolating…", "Wrangling…", "Hatching…", "Concocting…", "Puttering…",
};

uint32_t fact_color(dial_state_t state) {
    static const uint32_t colors[] = {
        [DIAL_STATE_WAITING] = COLOR_YELLOW,  [DIAL_STATE_FAILED] = COLOR_RED,
        [DIAL_STATE_QUESTION] = COLOR_VIOLET, [DIAL_STATE_FINISHED] = COLOR_ACCENT,
        [DIAL_STATE_WORKING] = COLOR_WORKING, [DIAL_STATE_IDLE] = COLOR_INACTIVE,
    };
    return colors[state];
}

label_t fact_headline(const dial_session_t *session) {
    static const label_t outcomes[] = {
        [DIAL_OUTCOME_DONE] = {{"Done"}, COLOR_ACCENT},        [DIAL_OUTCOME_QUESTION] = {{"Asks you"}, COLOR_VIOLET},
        [DIAL_OUTCOME_FAILED] = {{"Failed"}, COLOR_RED},       [DIAL_OUTCOME_STOPPED] = {{"Stopped"}, COLOR_TEXT},
        [DIAL_OUTCOME_STOPPING] = {{"Stopping…"}, COLOR_TEXT},
    };
    if (!dial_is_waiting(session)) {
        return outcomes[session->outcome];
    }
    label_t label = {phrase_of(dial_is_asking(session) ? "Waiting for you" : "Waiting at the terminal"), COLOR_YELLOW};
    if (session->request.more > 0) {
        phrase_add(&label.words, phrase_number(" (", session->request.more + 1u, ")").text);
    }
    return label;
}

label_t fact_notice(const dial_t *dial) {
    static const label_t notices[] = {
        [DECISION_ALLOW] = {{"Allowed"}, COLOR_SUCCESS},
        [DECISION_ALWAYS] = {{"Always allowed"}, COLOR_SUCCESS},
        [DECISION_DENY] = {{"Denied"}, COLOR_RED},
        [DECISION_TERMINAL] = {{"Handed back"}, COLOR_TEXT},
        [DECISION_PICK] = {{"Answered"}, COLOR_SUCCESS},
        [DIAL_NOTICE_WITHDRAWN] = {{"Request withdrawn"}, COLOR_TEXT},
        [DIAL_NOTICE_ELSEWHERE] = {{"Answered elsewhere"}, COLOR_TEXT},
    };
    const dial_session_t *session = dial_focused(dial);
    if (!dial->notice.shown) {
        return (label_t){0};
    }
    label_t label = notices[dial->notice.kind];
    if (dial->screen != DIAL_AGENT || session == NULL || strcmp(session->name, dial->notice.name) != 0) {
        phrase_list(&label.words, dial->notice.name);
    }
    return label;
}

static void add_meter(phrase_t *meters, const char *meter, scene_font_t font, int width) {
    phrase_t longer = *meters;
    phrase_list(&longer, meter);
    if (glyph_measure(span_of(longer.text), font) <= width &&
        strlen(longer.text) < sizeof longer.text - UTF8_MAX_BYTES) {
        *meters = longer;
    }
}

phrase_t fact_meters(const dial_session_t *session, scene_font_t font, int width, bool has_rim) {
    const dial_details_t *details = &session->details;
    uint32_t subagents = details->subagents.known ? details->subagents.value : 0;
    phrase_t meters = {""};
    phrase_t context =
        details->context_percent.known ? phrase_number("context ", details->context_percent.value, "%") : meters;
    add_meter(&meters, has_rim ? "" : context.text, font, width);
    if (subagents > 0) {
        add_meter(&meters, phrase_number("", subagents, subagents == 1 ? " subagent" : " subagents").text, font, width);
    }
    add_meter(&meters, strcmp(details->mode, "default") != 0 ? details->mode : "", font, width);
    add_meter(&meters, details->model, font, width);
    add_meter(&meters, has_rim ? context.text : "", font, width);
    return meters;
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
    // In the order of dial_language_code.
    static const char *const languages[DIAL_LANGUAGES] = {"English",  "Tiếng Việt", "Español",
                                                          "Français", "日本語",     "Italiano"};
    return languages[dial->settings.language];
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
    // On a compact panel a new verb would be a twentieth of the pixels, so the first one stays.
    uint32_t turns = canvas->dial->device.form == DIAL_FORM_ROUND ? elapsed / FACT_VERB_MS : 0;
    return phrase_of(verbs[turns % (sizeof verbs / sizeof verbs[0])]);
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

static phrase_t time_to_go(uint32_t ms) {
    if (ms >= DAY_MS) {
        return phrase_number(phrase_number("", ms / DAY_MS, "d ").text, ms / HOUR_MS % 24, "h");
    }
    return ms >= HOUR_MS ? fact_elapsed(ms) : phrase_number("", ms / MINUTE_MS, "m");
}

label_t fact_quota(canvas_t *canvas) {
    const dial_overview_t *overview = &canvas->dial->overview;
    uint32_t since = canvas->dial->now - overview->quota_heard_at;
    bool timed = overview->quota_resets_ms > 0;
    if (canvas->dial->notice.shown || overview->quota[0] == '\0' || (timed && since >= overview->quota_resets_ms)) {
        return fact_notice(canvas->dial);
    }
    label_t label = {phrase_of(overview->quota),
                     overview->quota_percent >= LIMIT_QUOTA_WARNING ? COLOR_ORANGE : COLOR_MUTED};
    phrase_add(&label.words, phrase_number(" ", overview->quota_percent, "%").text);
    if (timed) {
        uint32_t left = overview->quota_resets_ms - since - 1;
        phrase_list(&label.words, strlen(overview->quota) <= SHORT_NAME_BYTES ? "resets in " : "resets ");
        phrase_add(&label.words, time_to_go(left + MINUTE_MS).text);
        draw_again(canvas, left % MINUTE_MS + 1);
    }
    return label;
}

static phrase_t row_state(const dial_session_t *session) {
    static const char *const outcomes[] = {[DIAL_OUTCOME_NONE] = "",
                                           [DIAL_OUTCOME_DONE] = "",
                                           [DIAL_OUTCOME_QUESTION] = "asks  ",
                                           [DIAL_OUTCOME_FAILED] = "failed  ",
                                           [DIAL_OUTCOME_STOPPED] = "stopped  ",
                                           [DIAL_OUTCOME_STOPPING] = ""};
    if (session->request.at_terminal) {
        return phrase_of("terminal  ");
    }
    if (dial_is_asking(session)) {
        return session->request.more > 0 ? phrase_number("+", session->request.more, "  ") : phrase_of("");
    }
    return phrase_of(outcomes[session->outcome]);
}

phrase_t fact_row_age(canvas_t *canvas, const dial_session_t *session) {
    static const struct {
        uint32_t ms;
        const char *name;
    } units[] = {{SECOND_MS, "s"}, {MINUTE_MS, "m"}, {HOUR_MS, "h"}, {DAY_MS, "d"}};
    uint32_t age = canvas->dial->now - session->row_filed;
    size_t unit = sizeof units / sizeof units[0] - 1;
    while (unit > 0 && age < units[unit].ms) {
        unit--;
    }
    draw_every(canvas, age, units[unit].ms);
    return phrase_number(row_state(session).text, age / units[unit].ms, units[unit].name);
}

span_t fact_row_text(const dial_session_t *session) {
    bool asks = session->row == DIAL_ROW_QUESTION;
    const char *text = asks ? session->request.preview : session->recap;
    const char *otherwise = asks ? "Waiting for you" : session->outcome == DIAL_OUTCOME_FAILED ? "Failed" : "Done";
    return span_of(text[0] != '\0' ? text : otherwise);
}

phrase_t fact_position(const char *prefix, position_t position) {
    if (position.count < 2) {
        return (phrase_t){""};
    }
    phrase_t index = phrase_number(prefix, position.index + 1, "/");
    return phrase_number(index.text, position.count, "");
}
