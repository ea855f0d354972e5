// The user's own wiring: GPIO, an I2C bus on any two free pins, and one-wire pulses.
#include "board.h"
#include "chip.h"
#include "driver/gpio.h"
#include "driver/i2c_master.h"
#include "esp_rom_sys.h"
#include "esp_timer.h"
#include "freertos/FreeRTOS.h"
#include "freertos/task.h"

#define I2C_PORT I2C_NUM_1 // the board has the other
#define I2C_TIMEOUT_MS 100

static uint64_t driven; // a bit for each output

// Grove's 5 V drains the battery, so it stays off until one of its pins is used.
static bool power_connector(uint8_t pin) {
    static bool powered;
    if (powered || (board_info.grove_pins >> pin & 1) == 0) {
        return true;
    }
    powered = board_info.power_grove();
    return powered;
}

static bool configure(uint8_t pin, gpio_mode_t mode, gpio_pullup_t pull_up) {
    const gpio_config_t config = {.pin_bit_mask = 1ULL << pin, .mode = mode, .pull_up_en = pull_up};
    driven = mode == GPIO_MODE_INPUT_OUTPUT ? driven | 1ULL << pin : driven & ~(1ULL << pin);
    return power_connector(pin) && gpio_config(&config) == ESP_OK;
}

static claw_status_t write_pin(void *context, uint8_t pin, bool high) {
    // The level comes first, so that the pin never shows the other one.
    bool done = gpio_set_level(pin, high) == ESP_OK && configure(pin, GPIO_MODE_INPUT_OUTPUT, GPIO_PULLUP_DISABLE);
    return done ? CLAW_OK : CLAW_FAILED;
}

static claw_status_t read_pin(void *context, uint8_t pin, bool *high) {
    if ((driven >> pin & 1) == 0 && !configure(pin, GPIO_MODE_INPUT, GPIO_PULLUP_DISABLE)) {
        return CLAW_FAILED;
    }
    *high = gpio_get_level(pin) != 0;
    return CLAW_OK;
}

static esp_err_t exchange_bytes(i2c_master_bus_handle_t bus, const claw_i2c_t *transfer) {
    const i2c_device_config_t config = {.device_address = transfer->address, .scl_speed_hz = transfer->hz};
    i2c_master_dev_handle_t device = NULL;
    esp_err_t result = i2c_master_bus_add_device(bus, &config, &device);
    if (result != ESP_OK) {
        return result;
    }
    if (transfer->read_size == 0) {
        result = i2c_master_transmit(device, transfer->write, transfer->write_size, I2C_TIMEOUT_MS);
    } else if (transfer->write_size == 0) {
        result = i2c_master_receive(device, transfer->read, transfer->read_size, I2C_TIMEOUT_MS);
    } else {
        result = i2c_master_transmit_receive(device, transfer->write, transfer->write_size, transfer->read,
                                             transfer->read_size, I2C_TIMEOUT_MS);
    }
    (void)i2c_master_bus_rm_device(device);
    return result;
}

// The bus lasts for one transfer, so the pins are free again after it.
static claw_status_t transfer_i2c(void *context, const claw_i2c_t *transfer) {
    const i2c_master_bus_config_t config = {
        .i2c_port = I2C_PORT,
        .sda_io_num = transfer->sda,
        .scl_io_num = transfer->scl,
        .clk_source = I2C_CLK_SRC_DEFAULT,
        .glitch_ignore_cnt = 7,
        .flags.enable_internal_pullup = true,
    };
    i2c_master_bus_handle_t bus = NULL;
    driven &= ~(1ULL << transfer->sda | 1ULL << transfer->scl);
    if (!power_connector(transfer->sda) || !power_connector(transfer->scl) ||
        i2c_new_master_bus(&config, &bus) != ESP_OK) {
        return CLAW_FAILED;
    }
    // Only a probe tells a missing device from a fault.
    esp_err_t result = i2c_master_probe(bus, transfer->address, I2C_TIMEOUT_MS);
    if (result == ESP_OK && transfer->write_size + transfer->read_size > 0) {
        result = exchange_bytes(bus, transfer);
    }
    (void)i2c_del_master_bus(bus);
    if (result == ESP_ERR_NOT_FOUND) {
        return CLAW_ABSENT;
    }
    return result == ESP_OK ? CLAW_OK : CLAW_FAILED;
}

// Returns the microseconds for which a pin stays at a level, or -1 if that is too long for a width.
static int time_level(uint8_t pin, int level) {
    int64_t began = esp_timer_get_time();
    for (int64_t elapsed = 0; elapsed <= UINT8_MAX; elapsed = esp_timer_get_time() - began) {
        if (gpio_get_level(pin) != level) {
            return (int)elapsed;
        }
    }
    return -1;
}

static claw_status_t time_pulses(void *context, uint8_t pin, uint32_t start_us, uint8_t *widths, size_t *count) {
    static portMUX_TYPE timing = portMUX_INITIALIZER_UNLOCKED;
    if (gpio_set_level(pin, 0) != ESP_OK || !configure(pin, GPIO_MODE_INPUT_OUTPUT_OD, GPIO_PULLUP_ENABLE)) {
        return CLAW_FAILED;
    }
    esp_rom_delay_us(start_us);
    size_t timed = 0;
    // An interrupt would stretch a pulse. A sensor's whole answer takes about 5 ms.
    taskENTER_CRITICAL(&timing);
    (void)gpio_set_level(pin, 1);
    for (int width = 0; timed < *count && time_level(pin, 0) >= 0 && (width = time_level(pin, 1)) >= 0;) {
        widths[timed++] = (uint8_t)width;
    }
    taskEXIT_CRITICAL(&timing);
    *count = timed;
    return CLAW_OK;
}

void agent_pins_fill(claw_port_t *port) {
    port->pins = board_info.free_pins;
    port->gpio_write = write_pin;
    port->gpio_read = read_pin;
    port->i2c = transfer_i2c;
    port->pulses = time_pulses;
}
