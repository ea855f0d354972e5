// Compiles the claw/telegram component as one unit. `go test ./firmware -update` writes this file.
#include "claw/telegram/api.c"
#include "claw/telegram/channel.c"
#include "claw/telegram/module.c"
#include "claw/telegram/question.c"
#include "claw/telegram/reply.c"
#include "claw/telegram/send.c"
#include "claw/telegram/updates.c"
