// Compiles the script/breezy component as one unit. `go test ./firmware -update` writes this file.
#include "script/breezy/dial.c"
#include "script/breezy/files.c"
#include "script/breezy/hardware.c"
#include "script/breezy/https.c"
#include "script/breezy/json.c"
#include "script/breezy/module.c"
#include "script/breezy/picture.c"
#include "script/breezy/system.c"
