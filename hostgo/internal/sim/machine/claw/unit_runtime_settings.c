// Compiles the runtime/settings component as one unit. `go test ./firmware -update` writes this file.
#include "runtime/settings/config.c"
#include "runtime/settings/text.c"
