// Compiles the runtime/files component as one unit. `go test ./firmware -update` writes this file.
#include "runtime/files/append.c"
#include "runtime/files/cache.c"
#include "runtime/files/index.c"
#include "runtime/files/json.c"
#include "runtime/files/read.c"
#include "runtime/files/status.c"
#include "runtime/files/table.c"
#include "runtime/files/write.c"
