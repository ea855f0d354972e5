// Compiles the claw/tools component as one unit. `go test ./firmware -update` writes this file.
#include "claw/tools/device.c"
#include "claw/tools/dht.c"
#include "claw/tools/files.c"
#include "claw/tools/i2c.c"
#include "claw/tools/memory.c"
#include "claw/tools/own.c"
#include "claw/tools/persona.c"
#include "claw/tools/pins.c"
