#include "plan.h"

#include <string.h>

#include "catalogue.h"
#include "request.h"

// An effort sets no bound on thinking, which shares the reply's limit with the answer.
#define EFFORT_TOKENS 16384

static const char *const thinking_names[] = {"auto", "off", "low", "medium", "high"};

const char *claw_thinking_name(claw_thinking_t thinking) {
    return thinking_names[thinking];
}

// Returns CLAW_THINKING_AUTO for a name that is not one.
static claw_thinking_t thinking_named(const char *name) {
    claw_thinking_t thinking = CLAW_THINKING_HIGH;
    while (thinking > CLAW_THINKING_AUTO && strcmp(thinking_names[thinking], name) != 0) {
        thinking--;
    }
    return thinking;
}

bool claw_check_thinking(claw_t *claw, const char *value, sink_t why) {
    (void)claw;
    if (strcmp(claw_thinking_name(thinking_named(value)), value) != 0) {
        sink_print(why, "thinking is auto, off, low, medium or high");
        return false;
    }
    return true;
}

static void think_least(claw_plan_t *plan) {
    plan->thinking = CLAW_THINKING_LOW;
    plan->thinking_tokens = EFFORT_TOKENS;
}

claw_plan_t claw_plan(claw_t *claw, const claw_target_t *target) {
    static const int32_t budgets[] = {
        [CLAW_THINKING_LOW] = 1024, [CLAW_THINKING_MEDIUM] = 4096, [CLAW_THINKING_HIGH] = 16384};
    char name[8] = "";
    claw_config(claw, "thinking", name, sizeof name);
    claw_plan_t plan = {.thinking = thinking_named(name),
                        .thinker = claw_catalogue_thinker(claw, target),
                        .answer_tokens = claw_config_number(claw, "max_tokens")};
    plan.thinking_tokens = budgets[plan.thinking];
    if (plan.thinking == CLAW_THINKING_OFF && plan.thinker == CLAW_THINKS_ALWAYS) {
        think_least(&plan);
    } else if (plan.thinking != CLAW_THINKING_OFF && plan.thinker != CLAW_THINKS_BY_BUDGET &&
               (target->api->roomy || plan.thinker == CLAW_THINKS_ALWAYS)) {
        plan.thinking_tokens = plan.thinking == CLAW_THINKING_HIGH ? 2 * EFFORT_TOKENS : EFFORT_TOKENS;
    }
    return plan;
}

bool claw_plan_relax(claw_plan_t *plan, claw_saying_t refusal) {
    bool by_budget = plan->thinker == CLAW_THINKS_BY_BUDGET;
    if (refusal == CLAW_SAY_THINKING && plan->thinking == CLAW_THINKING_OFF && !by_budget) {
        think_least(plan);
    } else if (refusal == CLAW_SAY_MAX_TOKENS && plan->thinking_tokens > 0 && !by_budget) {
        plan->thinking_tokens = 0;
    } else if (refusal == CLAW_SAY_OLD_THINKING && !plan->forgets) {
        plan->forgets = true;
    } else {
        return false;
    }
    return true;
}
