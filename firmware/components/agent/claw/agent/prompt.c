// The system prompt. Each module describes itself, so it says only what this device has. Nothing in it may change by
// itself, since providers cache a request's start: the time and the channel go with each message.
#include "internal.h"

void claw_write_prompt(claw_t *claw, sink_t sink) {
    claw_say(claw, sink, &claw_agent_texts[SAY_PROMPT]);
    sink_print(sink, "\n\nDevice: %s, firmware %s.\n", claw->port.hardware, claw->port.version);
    CLAW_EACH_MODULE(claw, module) {
        if (module->describe != NULL) {
            module->describe(claw, sink);
        }
    }
    sink_print(sink, "The device ends each message of the user's with when and how it was <sent>.\n");
}
