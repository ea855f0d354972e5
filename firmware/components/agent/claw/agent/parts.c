#include "agent.h"
#include "claw/model.h"
#include "claw/schedule.h"
#include "claw/telegram.h"
#include "claw/tools.h"

// The prompt follows this order. What changes least comes first, which suits the providers' caches.
const claw_part_t *const claw_standard_parts[] = {
    &claw_model_part,  &claw_agent_part,    &claw_guard_part,    &claw_files_part,
    &claw_pins_part,   &claw_device_part,   &claw_persona_part,  &claw_own_part,
    &claw_memory_part, &claw_telegram_part, &claw_schedule_part, NULL,
};
