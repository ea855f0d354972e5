// Lists a folder through the boards' file port, a name to a line, and then prints the status that ended it. With a
// second argument it removes each file as it goes.
#include <stdio.h>

#include "agent_port.h"

void agent_platform_path(const char *path, char native[NATIVE_PATH_BYTES]) {
    (void)snprintf(native, NATIVE_PATH_BYTES, "%s", path);
}

int main(int argc, char **argv) {
    claw_port_t port = {0};
    claw_entry_t entry = {0};
    claw_status_t status;
    agent_files_fill(&port);
    while ((status = port.next_entry(NULL, argv[1], &entry)) == CLAW_OK) {
        char path[NATIVE_PATH_BYTES];
        (void)snprintf(path, sizeof path, "%s/%s", argv[1], entry.name);
        (void)puts(argc > 2 && port.remove(NULL, path) != CLAW_OK ? "not removed" : entry.name);
    }
    return puts(claw_status_text(status)) < 0;
}
