// Compiles the shell/terminal component as one unit. `go test ./firmware -update` writes this file.
#include "shell/terminal/complete.c"
#include "shell/terminal/editor.c"
#include "shell/terminal/keys.c"
#include "shell/terminal/remote.c"
#include "shell/terminal/session.c"
#include "shell/terminal/terminal.c"
