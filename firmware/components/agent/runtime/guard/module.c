#include "internal.h"

#include "runtime/guard.h"
#include "runtime/state.h"

const claw_text_t claw_guard_texts[] = {
    [GUARD_DENIED] = {"guard.denied", "The user said no, so nothing was done. Do not try it another way."},
    [GUARD_UNANSWERED] = {"guard.unanswered",
                          "Nobody answered on the dial, so nothing was done. Say what you wanted to do."},
    {0},
};

static bool check_pins(claw_t *claw, const char *value, sink_t why) {
    uint64_t pins = 0;
    if (claw_parse_pins(value, &pins) && (pins == UINT64_MAX || (pins & ~claw->port.pins) == 0)) {
        return true;
    }
    sink_print(why, "Give all, none, or some of the pins that this board leaves free: ");
    claw_list_pins(why, claw->port.pins);
    sink_print(why, ".");
    return false;
}

static const claw_setting_t guard_settings[] = {
    {.name = "ask_seconds",
     .default_value = "120",
     .help = "how long a question waits before the answer is no",
     .kind = CLAW_SETTING_NUMBER,
     .least = 1,
     .most = 3600},
    {.name = "pins", .default_value = "all", .help = "which of the board's free pins may be used", .check = check_pins},
    {.name = "pins.trusted",
     .default_value = "none",
     .help = "pins that may be driven without asking",
     .check = check_pins},
    {0},
};

const claw_module_t claw_guard_module = {.settings = guard_settings, .texts = claw_guard_texts};
