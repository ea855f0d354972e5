// The agent's task, and how it meets the dial's.
#include "agent_port.h"
#include "board.h"
#include "claw.h"
#include "esp_random.h"
#include "freertos/FreeRTOS.h"
#include "freertos/semphr.h"
#include "freertos/task.h"
#include "port_claw.h"
#include "port_shell.h"

// It is deepest when a tool asks for approval through Telegram, in a turn that the shell or a script began.
// docs/contributing/firmware.md has the bound. The linux target counts this in words.
#define STACK_BYTES (16384 + PORT_LUA_NESTING)
// It is below the dial's, and the watchdog leaves it alone, since a turn rightly blocks for minutes.
#define PRIORITY 3
#define POLL_MS 1000

static claw_state_t state;
static SemaphoreHandle_t shared, woken;

static void lock(void *context) {
    xSemaphoreTake(shared, portMAX_DELAY);
}

static void unlock(void *context) {
    xSemaphoreGive(shared);
}

static void wake(void *context) {
    xSemaphoreGive(woken);
}

static void wait_for_wake(void *context, uint32_t ms) {
    for (uint32_t slice = 0; ms > 0; ms -= slice) {
        agent_platform_poll();
        agent_http_poll();
        slice = ms < POLL_MS ? ms : POLL_MS;
        if (xSemaphoreTake(woken, pdMS_TO_TICKS(slice)) == pdTRUE) {
            return;
        }
    }
}

static uint32_t random_word(void *context) {
    return esp_random();
}

static void read_health(void *context, claw_health_t *health) {
    UBaseType_t unused = uxTaskGetStackHighWaterMark(NULL);
    *health = (claw_health_t){
        .stack_free = unused * sizeof(StackType_t),
        .stack_used = (STACK_BYTES - unused) * sizeof(StackType_t),
        .online = agent_platform_online(),
    };
    agent_platform_health(health);
}

static void run_agent(void *unused) {
    agent_platform_start();
    claw_run(&state.runtime);
    vTaskDelete(NULL);
}

void port_claw_start(app_t *app, const port_claw_options_t *options) {
    claw_port_t port = {
        .version = options->version,
        .hardware = board_info.hardware,
        .health = read_health,
        .wait = wait_for_wake,
        .millis = options->millis,
        .random = random_word,
        .lock = lock,
        .unlock = unlock,
        .wake = wake,
        .wake_dial = options->wake_dial,
    };
    agent_files_fill(&port);
    agent_http_fill(&port);
    agent_platform_fill(&port);
    shared = xSemaphoreCreateMutex();
    woken = xSemaphoreCreateBinary();
    configASSERT(shared != NULL && woken != NULL);

#if CONFIG_AGENT_DIAL_SHELL
    port_shell_start(claw_init(&state, &port, port_shell_modules));
#else
    claw_init(&state, &port, NULL);
#endif
    claw_attach(&state.runtime, app);
    BaseType_t made = xTaskCreate(run_agent, "claw", STACK_BYTES, NULL, PRIORITY, NULL);
    configASSERT(made == pdPASS);
}
