// Sends windows to a panel that a board has set up with esp_lcd. It implements board_draw and board_draw_wait.
//
// The first failure is final, since the panel can no longer be trusted to show what was drawn.
#pragma once

#include "board.h"
#include "esp_lcd_panel_io.h"
#include "esp_lcd_panel_ops.h"

// The most that SPI sends at once. esp_lcd splits a larger window.
enum { LCD_TRANSFER_BYTES = 32 * 1024 };

// Takes over the panel. The corners of each window must be multiples of alignment.
void lcd_start(esp_lcd_panel_io_handle_t io, esp_lcd_panel_handle_t panel, int alignment);

// Paints this much of the panel black.
void lcd_clear(int width, int height);

// Sends a command once the last window has gone. Any task may call it.
void lcd_command(int command, const uint8_t *parameters, size_t size);

// Gives up on the panel, for a constant reason.
void lcd_fail(const char *reason);

// Reports the part "panel".
void lcd_report(board_reporter_t report);
