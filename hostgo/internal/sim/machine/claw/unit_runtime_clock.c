// Compiles the runtime/clock component as one unit. `go test ./firmware -update` writes this file.
#include "runtime/clock/clock.c"
#include "runtime/clock/zone.c"
#include "runtime/clock/zone_names.c"
#include "runtime/clock/zone_parse.c"
