// The modules that give the model its default tools.
#pragma once

#include "runtime/module.h"

extern const claw_module_t claw_files_module;
extern const claw_module_t claw_memory_module;
extern const claw_module_t claw_pins_module;   // GPIO, I2C and DHT sensors
extern const claw_module_t claw_device_module; // health, delay, and the dial itself
extern const claw_module_t claw_persona_module;
extern const claw_module_t claw_own_module; // tools that the user defines
