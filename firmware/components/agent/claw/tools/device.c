// The device itself: its health, a pause, and the dial.
#include <string.h>

#include "claw/tools.h"
#include "runtime/question.h"
#include "runtime/tile.h"

#define OPTIONS_BYTES 480

static bool device_info(claw_call_t *call) {
    claw_report(call->claw, call->result);
    return true;
}

static bool delay(claw_call_t *call) {
    int32_t ms = claw_arg_integer(call, "milliseconds", 0);
    if (claw_wait(call->claw, (uint32_t)ms, claw_stopped)) {
        return claw_fail(call, "The user stopped the wait.");
    }
    return claw_done(call, "Waited %d ms.", (int)ms);
}

static bool dial_notice(claw_call_t *call) {
    char text[LIMIT_TOAST_BYTES + 1];
    claw_arg_string(call, "text", text, sizeof text);
    claw_tile_notice(call->claw, text);
    return claw_done(call, "Shown for a moment.");
}

// Takes the next option off a list that is separated by bars. It is empty at the end.
static span_t next_option(const char **rest) {
    span_t option = {*rest, 0};
    while (option.size == 0 && **rest != '\0') {
        size_t size = strcspn(*rest, "|");
        option = span_trim((span_t){*rest, size});
        *rest += size + ((*rest)[size] == '|');
    }
    return option;
}

static bool dial_ask(claw_call_t *call) {
    char options[OPTIONS_BYTES + 1];
    claw_card_t card;
    if (!claw_arg_string(call, "options", options, sizeof options)) {
        utf8_copy(options, sizeof options, span_of("Yes|No"));
    }
    claw_card_begin(call->claw, &card);
    claw_arg_copy(call, "question", claw_card_add(&card, CARD_SINGLE));
    const char *rest = options;
    for (span_t option = next_option(&rest); option.size > 0; option = next_option(&rest)) {
        sink_put(claw_card_add(&card, CARD_OPTION), option);
    }
    if (card.options < 1 || card.options > LIMIT_OPTIONS) {
        return claw_fail(call, "Give 1 to %d options, such as Tea|Coffee.", LIMIT_OPTIONS);
    }
    int choice = 0;
    if (claw_card_ask(&card, &choice, call->result) != CLAW_OK) {
        return false;
    }
    rest = options;
    span_t chosen = next_option(&rest);
    while (choice-- > 0) {
        chosen = next_option(&rest);
    }
    return claw_done(call, "The user chose: %.*s", (int)chosen.size, chosen.bytes);
}

static const claw_param_t delay_params[] = {{.name = "milliseconds", .type = CLAW_INTEGER, .most = 60000}, {0}};

static const claw_param_t notice_params[] = {{.name = "text", .type = CLAW_STRING, .most = LIMIT_TOAST_BYTES}, {0}};

static const claw_param_t ask_params[] = {
    {.name = "question", .type = CLAW_STRING, .most = 600},
    {.name = "options",
     .type = CLAW_STRING,
     .about = "up to six, such as Tea|Coffee; Yes|No if absent",
     .optional = true,
     .most = OPTIONS_BYTES},
    {0},
};

static const claw_tool_t device_tools[] = {
    {"device_info", "Gives the version, uptime, memory, storage, network and usage.", NULL, device_info, NULL},
    {"delay", "Waits, for up to a minute.", delay_params, delay, NULL},
    {"dial_notice", "Shows a short line on the dial for a moment.", notice_params, dial_notice, NULL},
    {"dial_ask", "Asks the user a question on the dial, and waits for the choice.", ask_params, dial_ask, NULL},
    {0},
};

const claw_module_t claw_device_module = {.tools = device_tools};
