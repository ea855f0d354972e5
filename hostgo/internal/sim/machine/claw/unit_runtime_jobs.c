// Compiles the runtime/jobs component as one unit. `go test ./firmware -update` writes this file.
#include "runtime/jobs/command.c"
#include "runtime/jobs/http.c"
#include "runtime/jobs/mask.c"
#include "runtime/jobs/modules.c"
#include "runtime/jobs/queue.c"
#include "runtime/jobs/tile.c"
#include "runtime/jobs/tool.c"
#include "runtime/jobs/tool_arguments.c"
