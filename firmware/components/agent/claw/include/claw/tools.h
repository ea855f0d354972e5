// The parts that give the model its standard tools.
#pragma once

#include "claw/part.h"

extern const claw_part_t claw_files_part;
extern const claw_part_t claw_memory_part;
extern const claw_part_t claw_pins_part;   // GPIO, I2C and DHT sensors
extern const claw_part_t claw_device_part; // health, delay, and the dial itself
extern const claw_part_t claw_persona_part;
extern const claw_part_t claw_own_part; // tools that the user defines
