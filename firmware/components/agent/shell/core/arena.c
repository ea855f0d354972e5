#include "shell/arena.h"

#include "core.h"

bool shell_lease(shell_call_t *call, const char *holder, size_t least, size_t most, shell_lease_t *lease) {
    shell_t *shell = call->shell;
    if (shell->holder != NULL) {
        shell_fail(call, "%s holds the memory that %s needs. Run them one after the other.", shell->holder, holder);
        return false;
    }
    size_t room = shell->port.arena_room(shell->port.context);
    lease->size = room < most ? room : most;
    lease->bytes = room >= least ? shell->port.arena_take(shell->port.context, lease->size) : NULL;
    if (lease->bytes == NULL) {
        shell_fail(call, "not enough memory: this needs %u KB, and %u KB are free", (unsigned)((least + 1023) / 1024),
                   (unsigned)(room / 1024));
        return false;
    }
    shell->holder = holder;
    shell->arena = lease->bytes;
    return true;
}

void shell_release(shell_t *shell) {
    shell->port.arena_give(shell->port.context, shell->arena);
    shell->holder = NULL;
    shell->arena = NULL;
}
