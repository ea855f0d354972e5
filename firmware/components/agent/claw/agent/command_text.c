// The text command: seeing and replacing the prompt, the tools' descriptions and the messages.
#include "internal.h"

typedef struct {
    claw_t *claw;
    span_t verb, name, wording;
    sink_t out;
    claw_status_t status; // CLAW_ABSENT until the name has been found
} text_request_t;

static void apply_to_text(text_request_t *order, const claw_text_t *text) {
    static const char *const states[] = {[CLAW_TEXT_DEFAULT] = "built in",
                                         [CLAW_TEXT_REPLACED] = "replaced",
                                         [CLAW_TEXT_REFUSED] = "refused: its file is empty or its conversions differ"};
    if (order->name.size > 0 && !span_is(order->name, text->name)) {
        return;
    }
    order->status = CLAW_OK;
    if (span_is(order->verb, "status")) {
        sink_print(order->out, "%s: %s\n", text->name, states[claw_text_state(order->claw, text)]);
    } else if (span_is_among(order->verb, "set, reset")) {
        order->status = claw_text_set(order->claw, text, order->wording);
    } else {
        bool dump = span_is(order->verb, "dump");
        sink_print(dump ? order->out : (sink_t){0}, "[%s]\n", text->name);
        claw_text_show(order->claw, order->out, text);
        sink_print(order->out, "%s", dump ? "\n\n" : "\n");
    }
}

static void apply_to_module(text_request_t *order, const claw_module_t *module) {
    CLAW_EACH(const claw_text_t, text, module->texts) {
        apply_to_text(order, text);
    }
    CLAW_EACH(const claw_tool_t, tool, module->tools) {
        char name[CLAW_NAME_BYTES];
        claw_text_t text = claw_tool_text(tool, name);
        apply_to_text(order, &text);
    }
}

bool claw_text_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    text_request_t order = {.claw = claw, .out = out, .status = CLAW_ABSENT};
    order.verb = rest.size > 0 ? span_word(&rest) : span_of("status");
    order.name = span_word(&rest);
    order.wording = span_trim(rest);
    bool named = span_is_among(order.verb, "show, set, reset") && order.name.size > 0;
    if (!(named || span_is_among(order.verb, "status, dump")) ||
        (order.wording.size > 0) != span_is(order.verb, "set")) {
        return claw_usage(claw, "text", why);
    }
    CLAW_EACH_MODULE(claw, module) {
        apply_to_module(&order, module);
    }
    if (order.status == CLAW_ABSENT) {
        sink_print(why, "There is no such text. `text status` lists them.");
    } else if (order.status == CLAW_INVALID) {
        sink_print(why,
                   "Keep the same %%s and %%d as the built-in text, in the same order. Write %%%% for a percent sign.");
    } else if (order.status != CLAW_OK) {
        sink_print(why, "Cannot store the text: %s.", claw_status_text(order.status));
    }
    return order.status == CLAW_OK;
}
