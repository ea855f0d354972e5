// Prints the size of each piece of static state that an image holds for the portable code.
#include <stdio.h>

#include "app.h"
#include "claw.h"
#include "exchange.h"
#include "lv_conf.h"
#include "render.h"
#include "script.h"
#include "shell.h"
#include "shell/screen.h"

int main(void) {
    printf("app %zu\n", sizeof(app_t));
    printf("claw %zu\n", sizeof(claw_state_t));
    printf("shell %zu\n", sizeof(shell_t) + sizeof(screen_t) + sizeof(script_t));
    printf("renderer %zu\n",
           sizeof(scene_t) + SCENE_NODES * sizeof(scene_rect_t) + 2 * RENDER_STRIP_BYTES + LV_MEM_SIZE);
    printf("exchange %zu\n", sizeof(exchange_t));
    return 0;
}
