// The app's port to ESP-IDF: tasks, USB, storage and logs, for any board.
// docs/contributing/firmware.md describes the tasks.
#pragma once

// From now on, keeps log lines until a hub can take them. Call it first, so that the whole boot is kept.
void port_keep_logs(void);

// Starts the dial. The board must be up.
void port_start(void);
