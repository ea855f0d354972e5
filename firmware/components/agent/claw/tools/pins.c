// GPIO, and the table of everything that uses a pin.
#include "pins.h"

static bool has_pins(claw_t *claw) {
    return claw_user_pins(claw) != 0;
}

static bool show_pin(claw_t *claw, int pin, sink_t out, sink_t why) {
    bool high = false;
    if (claw_user_gpio_read(claw, pin, &high, why) != CLAW_OK) {
        return false;
    }
    sink_print(out, "Pin %d is %s.\n", pin, high ? "high" : "low");
    return true;
}

static bool show_pins(claw_t *claw, sink_t out, sink_t why) {
    uint64_t pins = claw_user_pins(claw);
    sink_print(out, "%s", pins == 0 ? "No pin is allowed.\n" : "");
    for (int pin = 0; pin < CLAW_PINS; pin++) {
        if ((pins >> pin & 1) && !show_pin(claw, pin, out, why)) {
            return false;
        }
    }
    return true;
}

static bool drive_pin(claw_t *claw, int pin, bool high, sink_t out, sink_t why) {
    if (claw_user_gpio_write(claw, pin, high, why) != CLAW_OK) {
        return false;
    }
    sink_print(out, "Pin %d is now driven %s.\n", pin, high ? "high" : "low");
    return true;
}

static bool gpio_read(claw_call_t *call) {
    int pin = (int)claw_arg_integer(call, "pin", -1);
    return pin < 0 ? show_pins(call->claw, call->result, call->result)
                   : show_pin(call->claw, pin, call->result, call->result);
}

static bool gpio_write(claw_call_t *call) {
    return drive_pin(call->claw, (int)claw_arg_integer(call, "pin", -1), claw_arg_integer(call, "state", 0) == 1,
                     call->result, call->result);
}

static bool gpio_command(claw_t *claw, span_t rest, sink_t out, sink_t why) {
    span_t which = span_word(&rest);
    span_t level = span_trim(rest);
    int64_t pin = 0;
    if (level.size == 0 && (which.size == 0 || span_is(which, "all"))) {
        return show_pins(claw, out, why);
    }
    if (which.size > 3 || !span_to_number(which, &pin) || (level.size > 0 && !span_is_among(level, "high, low"))) {
        return claw_usage(claw, "gpio", why);
    }
    return level.size == 0 ? show_pin(claw, (int)pin, out, why)
                           : drive_pin(claw, (int)pin, span_is(level, "high"), out, why);
}

static void describe_pins(claw_t *claw, sink_t prompt) {
    sink_print(prompt, "Pins that you may use: ");
    claw_list_pins(prompt, claw_user_pins(claw));
    sink_print(prompt, ".\n");
}

#define PIN_PARAM(pin) .name = (pin), .type = CLAW_INTEGER, .most = CLAW_PINS - 1
#define SPEED_PARAM .name = "frequency_hz", .type = CLAW_INTEGER, .optional = true, .least = 10000, .most = 1000000

static const claw_param_t gpio_read_params[] = {{PIN_PARAM("pin"), .optional = true}, {0}};

static const claw_param_t gpio_write_params[] = {
    {PIN_PARAM("pin")},
    {.name = "state", .type = CLAW_INTEGER, .about = "1 is high, 0 is low", .most = 1},
    {0},
};

static const claw_param_t scan_params[] = {{PIN_PARAM("sda_pin")}, {PIN_PARAM("scl_pin")}, {SPEED_PARAM}, {0}};

static const claw_param_t transfer_params[] = {
    {PIN_PARAM("sda_pin")},
    {PIN_PARAM("scl_pin")},
    {.name = "address", .type = CLAW_INTEGER, .about = "7 bits, in decimal", .least = 0x08, .most = 0x77},
    {.name = "write_hex", .type = CLAW_STRING, .about = "such as 0a ff", .optional = true, .most = 6 * CLAW_I2C_BYTES},
    {.name = "read_length", .type = CLAW_INTEGER, .optional = true, .most = CLAW_I2C_BYTES},
    {SPEED_PARAM},
    {0},
};

static const claw_param_t dht_params[] = {
    {PIN_PARAM("pin")},
    {.name = "model", .type = CLAW_STRING, .choices = "dht11, dht22"},
    {0},
};

static const claw_tool_t pin_tools[] = {
    {"gpio_read", "Reads a pin, or all of them.", gpio_read_params, gpio_read, has_pins},
    {"gpio_write", "Drives a pin high or low.", gpio_write_params, gpio_write, has_pins},
    {"i2c_scan", "Lists the addresses that answer on an I2C bus.", scan_params, claw_i2c_scan, has_pins},
    {"i2c_transfer", "Writes to an I2C device, reads from it, or does one and then the other. 64 bytes at most.",
     transfer_params, claw_i2c_transfer, has_pins},
    {"dht_read", "Reads temperature and humidity from a DHT sensor.", dht_params, claw_dht_read, has_pins},
    {0},
};

static const claw_command_t pin_commands[] = {
    {"gpio", "[PIN [high | low]]", "Reads the pins, or drives one.", true, gpio_command},
    {0},
};

const claw_module_t claw_pins_module = {.tools = pin_tools, .commands = pin_commands, .describe = describe_pins};
