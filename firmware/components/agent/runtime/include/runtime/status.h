// The one status type of the resident agent, and the name of its state.
#pragma once

typedef struct claw claw_t;

typedef enum {
    CLAW_OK,
    CLAW_ABSENT,      // no such file, key or entry; nothing answers at an I2C address
    CLAW_INVALID,     // malformed input, a folder where a file is wanted, or a folder that is not empty
    CLAW_TOO_BIG,     // past a buffer or a stated limit
    CLAW_FULL,        // no room in storage or in the queue
    CLAW_FAILED,      // storage or hardware failed
    CLAW_FORBIDDEN,   // outside the user's folders, or a pin that is not allowed
    CLAW_DECLINED,    // the person said no, or nobody said yes
    CLAW_STOPPED,     // cancelled
    CLAW_TIMEOUT,     // the server was silent for too long
    CLAW_UNREACHABLE, // no network, no such host, or the connection was refused; nothing was sent
    CLAW_UNTRUSTED,   // the server's certificate did not verify; nothing was sent
    CLAW_BROKEN,      // the connection ended early
} claw_status_t;

// Returns a few words that fit after a colon, such as "the storage is full".
const char *claw_status_text(claw_status_t status);
