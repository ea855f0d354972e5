#include "lcd.h"

#include <stdlib.h>

#include "chip.h"
#include "esp_heap_caps.h"
#include "freertos/FreeRTOS.h"
#include "freertos/semphr.h"

// A strip takes a few milliseconds, but a write to flash holds back the interrupt that ends it.
#define WINDOW_MS 2000

static esp_lcd_panel_io_handle_t io;
static esp_lcd_panel_handle_t panel;
static int alignment;
static chip_fault_t fault = "it has not been set up";

// Held from the start of a transfer to its end. esp_lcd itself would wait for that end without a limit.
static SemaphoreHandle_t idle;

static bool on_window_sent(esp_lcd_panel_io_handle_t source, esp_lcd_panel_io_event_data_t *event, void *context) {
    BaseType_t woken = pdFALSE;
    xSemaphoreGiveFromISR(idle, &woken);
    if (woken == pdTRUE) {
        portYIELD_FROM_ISR(); // The SPI driver ignores what this function returns.
    }
    return false;
}

void lcd_fail(const char *reason) {
    fault = reason;
}

static bool take_panel(void) {
    if (fault == NULL && xSemaphoreTake(idle, pdMS_TO_TICKS(WINDOW_MS)) != pdTRUE) {
        lcd_fail("a transfer never ended");
    }
    return fault == NULL;
}

static bool check(esp_err_t error) {
    if (error != ESP_OK) {
        lcd_fail("ESP-IDF refused a transfer");
    }
    return error == ESP_OK;
}

static bool send_window(int x, int y, int width, int height, const void *pixels) {
    return take_panel() && check(esp_lcd_panel_draw_bitmap(panel, x, y, x + width, y + height, pixels));
}

bool board_draw(int x, int y, int width, int height, const void *pixels) {
    bool inside =
        x >= 0 && y >= 0 && width > 0 && height > 0 && x + width <= board_info.width && y + height <= board_info.height;
    if (fault == NULL &&
        (!inside || x % alignment != 0 || y % alignment != 0 || width % alignment != 0 || height % alignment != 0)) {
        lcd_fail("the firmware drew a window that is off the panel or not aligned");
    }
    return send_window(x, y, width, height, pixels);
}

bool board_draw_wait(void) {
    return take_panel() && xSemaphoreGive(idle) == pdTRUE;
}

void lcd_command(int command, const uint8_t *parameters, size_t size) {
    if (take_panel() && check(esp_lcd_panel_io_tx_param(io, command, parameters, size))) {
        xSemaphoreGive(idle);
    }
}

void lcd_clear(int width, int height) {
    uint16_t *black = heap_caps_calloc((size_t)(width * alignment), sizeof *black, MALLOC_CAP_DMA);
    if (black == NULL) {
        lcd_fail("there was no memory to clear it");
        return;
    }
    for (int y = 0; y < height; y += alignment) {
        send_window(0, y, width, alignment, black);
    }
    board_draw_wait();
    free(black);
}

void lcd_start(esp_lcd_panel_io_handle_t its_io, esp_lcd_panel_handle_t its_panel, int window_alignment) {
    static StaticSemaphore_t idle_memory;
    idle = xSemaphoreCreateBinaryStatic(&idle_memory);
    xSemaphoreGive(idle);
    io = its_io;
    panel = its_panel;
    alignment = window_alignment;
    fault = NULL;
    const esp_lcd_panel_io_callbacks_t callbacks = {.on_color_trans_done = on_window_sent};
    check(esp_lcd_panel_io_register_event_callbacks(io, &callbacks, NULL));
}

void lcd_report(board_reporter_t report) {
    report("panel", fault);
}
