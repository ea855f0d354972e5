// Compiles the shell/vi component as one unit. `go test ./firmware -update` writes this file.
#include "shell/vi/file.c"
#include "shell/vi/move.c"
#include "shell/vi/screen.c"
#include "shell/vi/text.c"
#include "shell/vi/vi.c"
