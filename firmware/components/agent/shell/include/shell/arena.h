// The one large piece of memory, which is leased to one command at a time.
#pragma once

#include "shell/command.h"

typedef struct {
    void *bytes; // aligned for any type, and not cleared
    size_t size;
} shell_lease_t;

// Leases as much as there is, from least to most bytes. Returns false after telling err who holds the arena, or how
// much is missing. The holder's name must stay in place until the release.
bool shell_lease(shell_call_t *call, const char *holder, size_t least, size_t most, shell_lease_t *lease);

void shell_release(shell_t *shell);
