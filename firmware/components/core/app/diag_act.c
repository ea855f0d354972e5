// A scenario's actions. Those of the host become the messages that a hub would send.
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "crc.h"
#include "internal.h"

#define COUNT_OF(array) (sizeof(array) / sizeof(array)[0])

#define SAMPLE_REQUEST_PREFIX "diag-"
static const char sample_card[] = "T11:Run commandB9:make test";

static uint32_t sample_crc(void) {
    return crc32_update(CRC32_START, sample_card, strlen(sample_card));
}

bool diag_serve_card(app_t *app, const effect_t *get) {
    if (get->crc != sample_crc() ||
        strncmp(get->request_id, SAMPLE_REQUEST_PREFIX, strlen(SAMPLE_REQUEST_PREFIX)) != 0) {
        return false;
    }
    message_t part = {.t = span_of("card.part"),
                      .id = span_of(get->id),
                      .request_id = span_of(get->request_id),
                      .text = span_of(sample_card)};
    dial_receive(&app->dial, get->source, &part);
    return true;
}

static bool act_as_host(app_t *app, const message_t *action) {
    static const struct {
        const char *act, *t, *text;
    } acts[] = {
        {"welcome", "welcome", ""},
        {"agent", "agent", ""},
        {"gone", "agent.gone", ""},
        {"turn_started", "turn.started", "$ make test"},
        {"turn_done", "turn.done", ""},
        {"turn_error", "turn.error", "turn error"},
        {"summary", "summary", "All tests pass."},
        {"question", "question", "$ make test"},
        {"waiting", "waiting", "$ make test"},
        {"preview", "voice.transcript", "Run the tests"},
        {"question_close", "question.close", ""},
        {"transcript", "voice.transcript", "Run the tests"},
        {"voice_error", "voice.error", "voice error"},
    };
    size_t i = 0;
    while (i < COUNT_OF(acts) && !span_is(action->act, acts[i].act)) {
        i++;
    }
    if (i == COUNT_OF(acts)) {
        return false;
    }
    char request_id[sizeof SAMPLE_REQUEST_PREFIX + 10] = "";
    if (span_is(action->act, "question")) {
        (void)snprintf(request_id, sizeof request_id, SAMPLE_REQUEST_PREFIX "%" PRIu32, ++app->diag_requests);
    }
    // One message has the fields of them all, since each rule reads only its own.
    message_t message = {
        .t = span_of(acts[i].t),
        .id = action->id,
        .proto = LIMIT_PROTO,
        .app = span_of("agent-dial"),
        .name = action->id,
        .harness = span_of("diag"),
        .caps = (uint8_t)(DIAL_CAN_ANSWER | DIAL_CAN_APPROVE | (action->stop ? DIAL_CAN_STOP : 0) |
                          (action->prompt ? DIAL_CAN_PROMPT : 0)),
        .text = span_of(acts[i].text),
        .message = span_of(acts[i].text),
        .quiet = action->quiet,
        .outcome = action->outcome,
        .preview = span_is(action->act, "preview"),
        .request_id = span_of(request_id),
        .kind = span_of("approve"),
        .size = sizeof sample_card - 1,
        .crc = sample_crc(),
    };
    return dial_receive(&app->dial, DIAL_SOURCE_USB, &message) == DIAL_ACCEPTED;
}

static bool act_as_clock(dial_t *dial, span_t act) {
    if (span_is(act, "silence_15s")) {
        dial_lose_source(dial, DIAL_SOURCE_USB);
    } else if (span_is(act, "idle_5m")) {
        dial_sleep(dial);
    } else if (span_is(act, "advance_60s")) {
        dial_stop_routing(dial);
    } else {
        return false;
    }
    return true;
}

static bool act_with_gesture(dial_t *dial, span_t act) {
    static const char *const names[] = {
        [DIAL_LEFT] = "left",
        [DIAL_RIGHT] = "right",
        [DIAL_ENTER] = "enter",
        [DIAL_BACK] = "back",
        [DIAL_TAP_ANYWHERE] = "tap",
        [DIAL_PULL_DOWN] = "swipe_down_top",
        [DIAL_PULL_UP] = "swipe_up_bottom",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (span_is(act, names[i])) {
            if (dial_wake(dial)) {
                dial_handle_gesture(dial, (dial_gesture_t)i);
            }
            return true;
        }
    }
    return false;
}

static bool act_with_control(dial_t *dial, const message_t *action) {
    static const struct {
        const char *act;
        dial_screen_t screen;
        dial_tap_t tap;
    } acts[] = {
        {"answer", DIAL_QUESTION, DIAL_TAP_ALLOW},           {"confirm_yes", DIAL_CONFIRM, DIAL_TAP_YES},
        {"confirm_no", DIAL_CONFIRM, DIAL_TAP_CLOSE},        {"open_row", DIAL_INBOX, DIAL_TAP_ROW},
        {"open_settings", DIAL_OVERVIEW, DIAL_TAP_SETTINGS}, {"next", DIAL_AGENT, DIAL_TAP_NEXT_REQUEST},
    };
    size_t i = 0;
    while (i < COUNT_OF(acts) && !span_is(action->act, acts[i].act)) {
        i++;
    }
    if (i == COUNT_OF(acts)) {
        return false;
    }
    if (!dial_wake(dial) || dial->screen != acts[i].screen) {
        return true;
    }
    if (acts[i].tap == DIAL_TAP_ALLOW) {
        dial_answer_unread(dial);
    } else {
        dial_handle_control(dial, (dial_control_t){acts[i].tap, (uint8_t)dial_find(dial, DIAL_SOURCE_USB, action->id)});
    }
    return true;
}

bool diag_act(app_t *app, const message_t *action) {
    dial_t *dial = &app->dial;
    return act_as_clock(dial, action->act) || act_with_gesture(dial, action->act) || act_with_control(dial, action) ||
           act_as_host(app, action);
}
