// The system prompt. Each part describes itself, so it says only what this device has.
#include "agent.h"

void claw_write_prompt(claw_t *claw, sink_t sink) {
    claw_say(claw, sink, &claw_agent_texts[SAY_PROMPT]);
    claw_print(sink, "\n\nDevice: %s, firmware %s.\n", claw->port.hardware, claw->port.version);
    CLAW_EACH_PART(claw, part) {
        if (part->describe != NULL) {
            part->describe(claw, sink);
        }
    }
    claw_print(sink, "This message came by: %s.\n", claw->agent.job.channel->name);
}
