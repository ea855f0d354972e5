// The tone of the agent's answers.
#include <string.h>

#include "claw/tools.h"

#define PERSONAS "neutral, friendly, technical, witty"
#define PERSONA_BYTES 16

static const claw_text_t persona_texts[] = {
    {"persona.neutral", "Your tone is plain and direct."},
    {"persona.friendly", "Your tone is warm and encouraging."},
    {"persona.technical", "Your tone is exact: give figures, units and causes."},
    {"persona.witty", "Your tone is lightly witty, never at the cost of being clear."},
    {0},
};

static bool check_persona(claw_t *claw, const char *value, sink_t why) {
    (void)claw;
    bool known = span_is_among(span_of(value), PERSONAS);
    sink_print(known ? (sink_t){0} : why, "persona must be one of: " PERSONAS ".");
    return known;
}

static void describe_persona(claw_t *claw, sink_t prompt) {
    char persona[PERSONA_BYTES];
    claw_config(claw, "persona", persona, sizeof persona);
    CLAW_EACH(const claw_text_t, text, persona_texts) {
        if (strcmp(strchr(text->name, '.') + 1, persona) == 0) {
            sink_print(prompt, "Persona: %s. ", persona);
            claw_say(claw, prompt, text);
            sink_print(prompt, "\n");
        }
    }
}

static bool set_persona(claw_call_t *call) {
    char persona[PERSONA_BYTES];
    claw_arg_string(call, "persona", persona, sizeof persona);
    return claw_config_set(call->claw, "persona", persona, call->result) &&
           claw_done(call, "The persona is now %s.", persona);
}

static const claw_param_t persona_params[] = {{.name = "persona", .type = CLAW_STRING, .choices = PERSONAS}, {0}};

static const claw_tool_t persona_tools[] = {
    {"set_persona", "Changes your tone for good. The default one is neutral.", persona_params, set_persona, NULL},
    {0},
};

static const claw_setting_t persona_settings[] = {
    {.name = "persona", .default_value = "neutral", .help = PERSONAS, .check = check_persona},
    {0},
};

const claw_module_t claw_persona_module = {
    .tools = persona_tools, .settings = persona_settings, .texts = persona_texts, .describe = describe_persona};
