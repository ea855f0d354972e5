// The battery, through a divider on GPIO10. Nothing tells whether it is charging, and only the switch cuts the power.
#include "battery.h"
#include "chip.h"
#include "esp_adc/adc_cali_scheme.h"
#include "esp_adc/adc_oneshot.h"
#include "internal.h"

#define CHANNEL ADC_CHANNEL_9
#define DIVIDER 2

static adc_oneshot_unit_handle_t adc;
static adc_cali_handle_t calibration;
static bool running;
static battery_t battery;
static chip_fault_t fault;

void battery_adc_start(void) {
    const adc_oneshot_unit_init_cfg_t unit = {.unit_id = ADC_UNIT_1};
    const adc_oneshot_chan_cfg_t input = {.atten = ADC_ATTEN_DB_12};
    const adc_cali_curve_fitting_config_t curve = {.unit_id = unit.unit_id, .chan = CHANNEL, .atten = input.atten};
    running = adc_oneshot_new_unit(&unit, &adc) == ESP_OK &&
              adc_oneshot_config_channel(adc, CHANNEL, &input) == ESP_OK &&
              adc_cali_create_scheme_curve_fitting(&curve, &calibration) == ESP_OK;
}

board_battery_t board_read_battery(void) {
    int millivolts;
    if (!running || adc_oneshot_get_calibrated_result(adc, calibration, CHANNEL, &millivolts) != ESP_OK) {
        fault = "ESP-IDF could not read the ADC";
        return (board_battery_t){.percent = -1};
    }
    int8_t percent = battery_sample(&battery, millivolts * DIVIDER, false);
    fault = percent < 0 ? BATTERY_IMPLAUSIBLE : NULL;
    return (board_battery_t){.percent = percent};
}

void battery_adc_report(board_reporter_t report) {
    report("battery", fault);
}
