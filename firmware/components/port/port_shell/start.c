// The shell's memory, and its arena, which comes from the heap for as long as it is leased.
#include <stdlib.h>

#include "board.h"
#include "esp_heap_caps.h"
#include "freertos/FreeRTOS.h"
#include "freertos/task.h"
#include "internal.h"
#include "port_shell.h"
#include "script.h"
#include "sdkconfig.h"
#include "shell.h"
#include "shell/screen.h"

#define TLS_RECORD_BYTES ((size_t)17 * 1024)
#define LINUX_ARENA_BYTES ((size_t)256 * 1024)
#define YIELD_MS 1000

static shell_t shell;
static screen_t screen;

#if CONFIG_AGENT_DIAL_LUA
static script_t script;

const claw_module_t *const port_shell_modules[] = {&shell_module, &screen_module, &script_module, NULL};
static const shell_extension_t extensions[] = {{screen_commands, &screen}, {script_commands, &script}, {0}};
#else
const claw_module_t *const port_shell_modules[] = {&shell_module, &screen_module, NULL};
static const shell_extension_t extensions[] = {{screen_commands, &screen}, {0}};
#endif

static size_t arena_room(void *context) {
#if CONFIG_IDF_TARGET_LINUX
    return LINUX_ARENA_BYTES;
#else
    size_t all = heap_caps_get_free_size(MALLOC_CAP_DEFAULT);
    size_t block = heap_caps_get_largest_free_block(MALLOC_CAP_DEFAULT);
    size_t reserve = shell_radio_reserve();
    size_t spare = all > reserve ? all - reserve : 0;
    // The reserve may lie in small pieces, so the largest block keeps room for one TLS record.
    block = block > TLS_RECORD_BYTES ? block - TLS_RECORD_BYTES : 0;
    return block < spare ? block : spare;
#endif
}

static void *arena_take(void *context, size_t size) {
    return malloc(size);
}

static void arena_give(void *context, void *bytes) {
    free(bytes);
}

// The watchdog restarts the chip unless the idle task runs now and then.
static void yield(void *context) {
    static TickType_t last;
    if (xTaskGetTickCount() - last >= pdMS_TO_TICKS(YIELD_MS)) {
        vTaskDelay(2);
        last = xTaskGetTickCount();
    }
}

void port_shell_start(claw_t *claw) {
    shell_port_t port = {.arena_room = arena_room, .arena_take = arena_take, .arena_give = arena_give, .yield = yield};
    shell_codec_fill(&port);
    shell_radio_fill(&port);
#if CONFIG_AGENT_DIAL_LUA
    script = (script_t){.nesting_bytes = PORT_LUA_NESTING * sizeof(StackType_t), .set_led = board_info.set_led};
#endif
    shell_init(&shell, claw, &port, extensions);
    screen_init(&screen, &shell, board_info.has_keyboard ? calloc(1, sizeof(screen_console_t)) : NULL);
}
