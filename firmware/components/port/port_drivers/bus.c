#include "bus.h"

#include "driver/i2c_master.h"
#include "esp_log.h"
#include "esp_rom_sys.h"
#include "freertos/FreeRTOS.h"
#include "freertos/semphr.h"
#include "freertos/task.h"

#define TRANSFER_MS 20
#define HALF_CLOCK_US 50
#define CLOCKS_IN_A_BYTE 9

// M5Stack's helper microcontrollers answer in software, and hold the clock low while they do.
#define STRETCH_US 10000

// ESP-IDF ties a speed to a device, so there is one for each speed, and the address is set for each transfer.
static i2c_master_dev_handle_t devices[2];
static i2c_master_bus_handle_t master;
static SemaphoreHandle_t in_use;
static bool running;
static chip_fault_t fault;

static esp_err_t exchange(const chip_transfer_t *transfer) {
    i2c_master_dev_handle_t device = devices[transfer->fast];
    esp_err_t error = i2c_master_device_change_address(device, transfer->address, TRANSFER_MS);
    if (error != ESP_OK) {
        return error;
    }
    if (transfer->in_size == 0) {
        return i2c_master_transmit(device, transfer->out, transfer->out_size, TRANSFER_MS);
    }
    return i2c_master_transmit_receive(device, transfer->out, transfer->out_size, transfer->in, transfer->in_size,
                                       TRANSFER_MS);
}

static bool make_transfer(const chip_transfer_t *transfer) {
    if (!running) {
        return false;
    }
    xSemaphoreTake(in_use, portMAX_DELAY); // Its holder is done within TRANSFER_MS.
    esp_err_t error = exchange(transfer);
    xSemaphoreGive(in_use);
    return error == ESP_OK;
}

static void wait_at_least(uint32_t ms) {
    vTaskDelay(pdMS_TO_TICKS(ms) + 1); // The first tick may be about to end.
}

const chip_bus_t bus = {.transfer = make_transfer, .wait = wait_at_least};

static bool add_device(bool fast) {
    i2c_device_config_t config = {.scl_speed_hz = fast ? 400000 : 100000, .scl_wait_us = STRETCH_US};
    return i2c_master_bus_add_device(master, &config, &devices[fast]) == ESP_OK;
}

static void set_line(gpio_num_t pin, bool high) {
    gpio_set_level(pin, high);
    esp_rom_delay_us(HALF_CLOCK_US);
}

// A chip that was sending when the ESP32 was reset holds the data line until it is clocked on. ESP-IDF's own bus reset
// returns before it has finished on this chip, and runs before any speed is set, so this one is done on plain pins.
// Returns whether both lines are then high.
static bool clear_bus(gpio_num_t sda, gpio_num_t scl) {
    set_line(sda, true);
    set_line(scl, true);
    gpio_config(&(gpio_config_t){
        .pin_bit_mask = BIT64(sda) | BIT64(scl), .mode = GPIO_MODE_INPUT_OUTPUT_OD, .pull_up_en = GPIO_PULLUP_ENABLE});
    wait_at_least(STRETCH_US / 1000);
    for (int i = 0; i < CLOCKS_IN_A_BYTE && gpio_get_level(sda) == 0; i++) {
        set_line(scl, false);
        set_line(scl, true);
    }
    // A start and a stop end whatever transfer a chip thinks it is in.
    set_line(sda, false);
    set_line(sda, true);
    bool released = gpio_get_level(sda) != 0 && gpio_get_level(scl) != 0;
    gpio_reset_pin(sda);
    gpio_reset_pin(scl);
    return released;
}

void bus_start(gpio_num_t sda, gpio_num_t scl) {
    if (!clear_bus(sda, scl)) {
        fault = "a line is held low; turn the board off and on";
    }
    // A stuck bus would have the driver log at every poll. The parts' own faults say it once.
    esp_log_level_set("i2c.master", ESP_LOG_NONE);
    i2c_master_bus_config_t config = {
        .i2c_port = I2C_NUM_0,
        .sda_io_num = sda,
        .scl_io_num = scl,
        .clk_source = I2C_CLK_SRC_DEFAULT,
        .glitch_ignore_cnt = 7,
        .flags.enable_internal_pullup = true,
    };
    static StaticSemaphore_t in_use_memory;
    in_use = xSemaphoreCreateMutexStatic(&in_use_memory);
    running = i2c_new_master_bus(&config, &master) == ESP_OK && add_device(false) && add_device(true);
    if (!running) {
        fault = "ESP-IDF could not start the bus";
    }
}

void bus_report(board_reporter_t report) {
    report("i2c", fault);
}
