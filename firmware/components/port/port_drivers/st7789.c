#include "st7789.h"

#include "bus.h"
#include "driver/ledc.h"
#include "driver/spi_master.h"
#include "esp_lcd_panel_commands.h"
#include "esp_lcd_panel_st7789.h"
#include "lcd.h"

#define BUS_HZ 40000000
#define AFTER_RESET_MS 120
#define BACKLIGHT_HZ 256
#define BACKLIGHT_BITS LEDC_TIMER_10_BIT

// The panel shows the middle of the controller's 320 x 240.
enum { FIRST_COLUMN = 40, FIRST_ROW = 53 };

static bool has_backlight;
static _Atomic uint8_t brightness;
static _Atomic bool held_high;

static bool start_backlight(gpio_num_t pin) {
    const ledc_timer_config_t timer = {
        .speed_mode = LEDC_LOW_SPEED_MODE,
        .timer_num = LEDC_TIMER_0,
        .duty_resolution = BACKLIGHT_BITS,
        .freq_hz = BACKLIGHT_HZ,
    };
    const ledc_channel_config_t channel = {
        .speed_mode = LEDC_LOW_SPEED_MODE,
        .timer_sel = LEDC_TIMER_0,
        .channel = LEDC_CHANNEL_0,
        .gpio_num = pin,
    };
    return ledc_timer_config(&timer) == ESP_OK && ledc_channel_config(&channel) == ESP_OK;
}

static bool open_panel(st7789_pins_t pins, esp_lcd_panel_io_handle_t *io, esp_lcd_panel_handle_t *panel) {
    const spi_bus_config_t wires = {
        .mosi_io_num = pins.mosi,
        .miso_io_num = GPIO_NUM_NC,
        .sclk_io_num = pins.sck,
        .quadwp_io_num = GPIO_NUM_NC,
        .quadhd_io_num = GPIO_NUM_NC,
        .max_transfer_sz = LCD_TRANSFER_BYTES,
    };
    const esp_lcd_panel_io_spi_config_t link = {
        .cs_gpio_num = pins.cs,
        .dc_gpio_num = pins.dc,
        .pclk_hz = BUS_HZ,
        .trans_queue_depth = 2,
        .lcd_cmd_bits = 8,
        .lcd_param_bits = 8,
    };
    const esp_lcd_panel_dev_config_t device = {
        .reset_gpio_num = pins.reset,
        .rgb_ele_order = LCD_RGB_ELEMENT_ORDER_RGB,
        .data_endian = LCD_RGB_DATA_ENDIAN_BIG,
        .bits_per_pixel = 16,
    };
    return spi_bus_initialize(SPI2_HOST, &wires, SPI_DMA_CH_AUTO) == ESP_OK &&
           esp_lcd_new_panel_io_spi(SPI2_HOST, &link, io) == ESP_OK &&
           esp_lcd_new_panel_st7789(*io, &device, panel) == ESP_OK;
}

static bool set_up_panel(esp_lcd_panel_handle_t panel) {
    // A controller that was awake when it was reset must rest for longer than esp_lcd waits.
    bool reset = esp_lcd_panel_reset(panel) == ESP_OK;
    bus.wait(AFTER_RESET_MS);
    return reset && esp_lcd_panel_init(panel) == ESP_OK && esp_lcd_panel_invert_color(panel, true) == ESP_OK &&
           esp_lcd_panel_swap_xy(panel, true) == ESP_OK && esp_lcd_panel_mirror(panel, true, false) == ESP_OK &&
           esp_lcd_panel_set_gap(panel, FIRST_COLUMN, FIRST_ROW) == ESP_OK;
}

void st7789_start(st7789_pins_t pins) {
    esp_lcd_panel_io_handle_t io;
    esp_lcd_panel_handle_t panel;
    has_backlight = start_backlight(pins.backlight);
    if (!has_backlight || !open_panel(pins, &io, &panel) || !set_up_panel(panel)) {
        lcd_fail("ESP-IDF could not start SPI or the backlight");
        return;
    }
    lcd_start(io, panel, 1);
    lcd_clear(ST7789_WIDTH, ST7789_HEIGHT);
}

static void set_backlight(void) {
    if (has_backlight) {
        ledc_set_duty(LEDC_LOW_SPEED_MODE, LEDC_CHANNEL_0,
                      (1U << BACKLIGHT_BITS) * (held_high ? 100 : brightness) / 100);
        ledc_update_duty(LEDC_LOW_SPEED_MODE, LEDC_CHANNEL_0);
    }
}

void st7789_light(uint8_t percent) {
    lcd_command(percent == 0 ? LCD_CMD_DISPOFF : LCD_CMD_DISPON, NULL, 0);
    brightness = percent;
    set_backlight();
}

void st7789_hold_backlight(bool hold) {
    held_high = hold;
    set_backlight();
}
