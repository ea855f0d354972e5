// The text command: seeing and replacing the prompt, the tools' descriptions and the messages.
#include "agent.h"

typedef struct {
    claw_t *claw;
    span_t verb, name, wording;
    sink_t out;
    claw_status_t status; // CLAW_ABSENT until the name has been found
} text_order_t;

static void obey_for_text(text_order_t *order, const claw_text_t *text) {
    static const char *const states[] = {[CLAW_TEXT_STANDARD] = "built in",
                                         [CLAW_TEXT_REPLACED] = "replaced",
                                         [CLAW_TEXT_REFUSED] = "refused: its file is empty or its conversions differ"};
    if (order->name.size > 0 && !span_is(order->name, text->name)) {
        return;
    }
    order->status = CLAW_OK;
    if (span_is(order->verb, "status")) {
        claw_print(order->out, "%s: %s\n", text->name, states[claw_text_state(order->claw, text)]);
    } else if (claw_is_among(order->verb, "set, reset")) {
        order->status = claw_text_set(order->claw, text, order->wording);
    } else {
        bool dump = span_is(order->verb, "dump");
        claw_print(dump ? order->out : (sink_t){0}, "[%s]\n", text->name);
        claw_text_show(order->claw, order->out, text);
        claw_print(order->out, "%s", dump ? "\n\n" : "\n");
    }
}

static void obey_for_part(text_order_t *order, const claw_part_t *part) {
    CLAW_EACH(const claw_text_t, text, part->texts) {
        obey_for_text(order, text);
    }
    CLAW_EACH(const claw_tool_t, tool, part->tools) {
        char name[CLAW_NAME_BYTES];
        claw_text_t text = claw_tool_text(tool, name);
        obey_for_text(order, &text);
    }
}

bool claw_text_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    text_order_t order = {.claw = claw, .out = out, .status = CLAW_ABSENT};
    order.verb = rest.size > 0 ? claw_word(&rest) : span_of("status");
    order.name = claw_word(&rest);
    order.wording = claw_trim(rest);
    bool named = claw_is_among(order.verb, "show, set, reset") && order.name.size > 0;
    if (!(named || claw_is_among(order.verb, "status, dump")) ||
        (order.wording.size > 0) != span_is(order.verb, "set")) {
        return claw_usage(claw, "text", why);
    }
    CLAW_EACH_PART(claw, part) {
        obey_for_part(&order, part);
    }
    if (order.status == CLAW_ABSENT) {
        claw_print(why, "There is no such text. `text status` lists them.");
    } else if (order.status == CLAW_INVALID) {
        claw_print(why,
                   "Keep the same %%s and %%d as the built-in text, in the same order. Write %%%% for a percent sign.");
    } else if (order.status != CLAW_OK) {
        claw_print(why, "Cannot store the text: %s.", claw_status_text(order.status));
    }
    return order.status == CLAW_OK;
}
