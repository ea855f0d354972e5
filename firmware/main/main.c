// Brings up the board, then starts the tasks.
#include "board.h"
#include "port.h"

void app_main(void) {
    port_keep_logs();
    board_start();
    port_start();
}
