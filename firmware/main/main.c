// Brings up the board, then starts the tasks.
#include "board.h"
#include "port.h"
#include "sdkconfig.h"

void app_main(void) {
    port_keep_logs();
    board_start();
    port_start();
}

// ESP-IDF puts this right after its own description of the app, where `agent-dial flash` looks for it.
#if !CONFIG_IDF_TARGET_LINUX
const __attribute__((used, section(".rodata_custom_desc"))) char image_board[32] = BOARD_NAME;
#endif
