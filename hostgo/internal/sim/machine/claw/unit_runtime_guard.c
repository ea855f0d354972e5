// Compiles the runtime/guard component as one unit. `go test ./firmware -update` writes this file.
#include "runtime/guard/authors.c"
#include "runtime/guard/diff.c"
#include "runtime/guard/files.c"
#include "runtime/guard/module.c"
#include "runtime/guard/pins.c"
#include "runtime/guard/question.c"
