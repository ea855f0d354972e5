// Compiles the claw/schedule component as one unit. `go test ./firmware -update` writes this file.
#include "claw/schedule/command.c"
#include "claw/schedule/days.c"
#include "claw/schedule/manage.c"
#include "claw/schedule/scheduler.c"
#include "claw/schedule/store.c"
#include "claw/schedule/tools.c"
