#include "amoled.h"

#include "bus.h"
#include "driver/spi_master.h"
#include "esp_lcd_co5300.h"
#include "esp_lcd_panel_commands.h"
#include "esp_timer.h"
#include "lcd.h"
#include "pins.h"

#define PIN_TEARING GPIO_NUM_38
#define PIN_CS GPIO_NUM_39
#define PIN_SCK GPIO_NUM_40
#define PIN_D0 GPIO_NUM_41
#define PIN_D1 GPIO_NUM_42
#define PIN_D2 GPIO_NUM_46
#define PIN_D3 GPIO_NUM_45

enum {
    MEMORY_WIDTH = 480,
    FIRST_COLUMN = 6,
    ALIGNMENT = 2, // A window with an odd corner comes out garbled.
    TEARING_WAIT_US = 60000,
    SLEEP_IN_MS = 120,
    QSPI_WRITE = 0x02,
};

// esp_lcd_co5300 sends the orientation and the pixel format itself. Its default table is for another panel.
static const co5300_lcd_init_cmd_t set_up[] = {
    {LCD_CMD_SLPOUT, NULL, 0, 150},
    {0xC4, (const uint8_t[]){0x80}, 1, 0},              // SPI may write to the panel's memory
    {LCD_CMD_TEON, (const uint8_t[]){0x80}, 1, 0},      // pulse the tearing line
    {LCD_CMD_STE, (const uint8_t[]){0x01, 0xD2}, 2, 0}, // after the last row
    {0x53, (const uint8_t[]){0x20}, 1, 0},              // obey the brightness
    {LCD_CMD_INVOFF, NULL, 0, 0},
    {LCD_CMD_WRDISBV, (const uint8_t[]){0}, 1, 0},
};

static void command(int code, const uint8_t *parameters, size_t size) {
    lcd_command(QSPI_WRITE << 24 | code << 8, parameters, size);
}

void amoled_prepare(void) {
    pin_drive(PIN_CS, true);
    pin_pull_up(PIN_TEARING);
}

static bool open_panel(esp_lcd_panel_io_handle_t *io, esp_lcd_panel_handle_t *panel) {
    const spi_bus_config_t wires =
        CO5300_PANEL_BUS_QSPI_CONFIG(PIN_SCK, PIN_D0, PIN_D1, PIN_D2, PIN_D3, LCD_TRANSFER_BYTES);
    const esp_lcd_panel_io_spi_config_t link = CO5300_PANEL_IO_QSPI_CONFIG(PIN_CS, NULL, NULL); // 40 MHz
    co5300_vendor_config_t vendor = {
        .init_cmds = set_up,
        .init_cmds_size = CHIP_COUNT(set_up),
        .flags.use_qspi_interface = true,
    };
    const esp_lcd_panel_dev_config_t device = {
        .reset_gpio_num = GPIO_NUM_NC,
        .rgb_ele_order = LCD_RGB_ELEMENT_ORDER_RGB,
        .bits_per_pixel = 16,
        .vendor_config = &vendor,
    };
    return spi_bus_initialize(SPI2_HOST, &wires, SPI_DMA_CH_AUTO) == ESP_OK &&
           esp_lcd_new_panel_io_spi(SPI2_HOST, &link, io) == ESP_OK &&
           esp_lcd_new_panel_co5300(*io, &device, panel) == ESP_OK && esp_lcd_panel_init(*panel) == ESP_OK;
}

static bool tearing_line_pulses(void) {
    bool first = pin_is_low(PIN_TEARING);
    for (int64_t end = esp_timer_get_time() + TEARING_WAIT_US; esp_timer_get_time() < end;) {
        if (pin_is_low(PIN_TEARING) != first) {
            return true;
        }
    }
    return false;
}

bool amoled_start(void) {
    esp_lcd_panel_io_handle_t io;
    esp_lcd_panel_handle_t panel;
    if (!open_panel(&io, &panel)) {
        lcd_fail("ESP-IDF could not start QSPI");
        return false;
    }
    lcd_start(io, panel, ALIGNMENT);
    lcd_clear(MEMORY_WIDTH, AMOLED_HEIGHT); // The columns beside ours would show as a coloured fringe.
    esp_lcd_panel_set_gap(panel, FIRST_COLUMN, 0);

    command(LCD_CMD_DISPON, NULL, 0);
    bool pulses = tearing_line_pulses();
    board_light(0);
    return pulses;
}

// Asleep, the display is off but the controller runs. Its own sleep takes 150 ms to leave, and no source shows that
// it takes windows meanwhile, so the dial could wake onto an old card.
void board_light(uint8_t percent) {
    const uint8_t level = (uint8_t)((percent * UINT8_MAX + 50) / 100);
    command(LCD_CMD_WRDISBV, &level, 1);
    command(percent == 0 ? LCD_CMD_DISPOFF : LCD_CMD_DISPON, NULL, 0);
}

void amoled_stop(void) {
    board_light(0);
    command(LCD_CMD_SLPIN, NULL, 0);
    bus.wait(SLEEP_IN_MS);
}
