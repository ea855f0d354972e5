#include "runtime/status.h"

const char *claw_status_text(claw_status_t status) {
    static const char *const texts[] = {
        [CLAW_OK] = "done",
        [CLAW_ABSENT] = "it does not exist",
        [CLAW_INVALID] = "it is not valid",
        [CLAW_TOO_BIG] = "it is too large",
        [CLAW_FULL] = "the storage is full",
        [CLAW_FAILED] = "the storage or the hardware failed",
        [CLAW_FORBIDDEN] = "it is not allowed",
        [CLAW_DECLINED] = "it was not approved",
        [CLAW_STOPPED] = "it was stopped",
        [CLAW_TIMEOUT] = "the server did not answer in time",
        [CLAW_UNREACHABLE] = "the server cannot be reached",
        [CLAW_UNTRUSTED] = "the server's certificate is not trusted",
        [CLAW_BROKEN] = "the connection broke",
    };
    return texts[status];
}
