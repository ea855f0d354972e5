// Compiles the claw/tile component as one unit. `go test ./firmware -update` writes this file.
#include "claw/tile/card.c"
#include "claw/tile/console.c"
#include "claw/tile/tile.c"
