#include "claw/model.h"
#include "claw/schedule.h"
#include "claw/telegram.h"
#include "claw/tools.h"
#include "internal.h"

// The prompt follows this order. What changes least comes first, which suits the providers' caches.
const claw_module_t *const claw_default_modules[] = {
    &claw_model_module,
    &claw_agent_module,
    &claw_guard_module,
    &claw_files_module,
    &claw_pins_module,
    &claw_device_module,
    &claw_sessions_module,
    &claw_persona_module,
    &claw_own_module,
    &claw_memory_module,
    &claw_telegram_module,
    &claw_schedule_module,
    NULL,
};
