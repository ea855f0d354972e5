// Compiles the scene component as one unit. `go test ./firmware -update` writes this file.
#include "scene/assets.c"
