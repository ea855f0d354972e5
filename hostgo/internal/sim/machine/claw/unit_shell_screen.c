// Compiles the shell/screen component as one unit. `go test ./firmware -update` writes this file.
#include "shell/screen/apps.c"
#include "shell/screen/gfx.c"
#include "shell/screen/gfx_draw.c"
#include "shell/screen/guest.c"
#include "shell/screen/palette.c"
#include "shell/screen/vt.c"
#include "shell/screen/vt_control.c"
