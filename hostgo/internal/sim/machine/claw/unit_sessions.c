// Compiles the claw/sessions component as one unit. `go test ./firmware -update` writes this file.
#include "claw/sessions/history.c"
#include "claw/sessions/module.c"
#include "claw/sessions/query.c"
