// Compiles the app component as one unit. `go test ./firmware -update` writes this file.
#include "app/app.c"
#include "app/diag.c"
#include "app/diag_act.c"
#include "app/glass.c"
#include "app/link.c"
#include "app/perform.c"
#include "app/send.c"
#include "app/storage.c"
