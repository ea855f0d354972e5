// Walks a folder through the boards' file port, a name to a line, and then prints the status that ended it. A second
// argument of "remove" removes each file as it goes, and one of "count" prints only how many paths were looked up.
// With "drop", what was read ahead is freed at each folder.
#include <stdio.h>
#include <string.h>

#include "agent_port.h"

static claw_port_t port;
static const char *mode;
static int lookups;

void agent_platform_path(const char *path, char native[NATIVE_PATH_BYTES]) {
    lookups++;
    (void)snprintf(native, NATIVE_PATH_BYTES, "%s", path);
}

// NOLINTNEXTLINE(misc-no-recursion)
static claw_status_t walk(const char *folder) {
    claw_entry_t entry = {.brief = strcmp(mode, "count") == 0};
    claw_status_t status;
    while ((status = port.next_entry(NULL, folder, &entry)) == CLAW_OK) {
        char path[NATIVE_PATH_BYTES];
        (void)snprintf(path, sizeof path, "%s/%s", folder, entry.name);
        if (!entry.brief) {
            (void)puts(strcmp(mode, "remove") == 0 && port.remove(NULL, path) != CLAW_OK ? "not removed" : entry.name);
        }
        if (entry.folder && strcmp(mode, "drop") == 0) {
            agent_files_drop_listings();
        }
        if (entry.folder) {
            walk(path);
        }
    }
    return status;
}

int main(int argc, char **argv) {
    mode = argc > 2 ? argv[2] : "";
    agent_files_fill(&port);
    claw_status_t status = walk(argv[1]);
    return (strcmp(mode, "count") == 0 ? printf("%d\n", lookups) : puts(claw_status_text(status))) < 0;
}
