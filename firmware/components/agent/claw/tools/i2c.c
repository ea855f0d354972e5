#include <ctype.h>
#include <string.h>

#include "pins.h"

// The addresses outside this range are reserved.
#define FIRST_ADDRESS 0x08
#define LAST_ADDRESS 0x77

static claw_i2c_t bus_of(claw_call_t *call) {
    return (claw_i2c_t){.sda = (uint8_t)claw_arg_integer(call, "sda_pin", 0),
                        .scl = (uint8_t)claw_arg_integer(call, "scl_pin", 0),
                        .hz = (uint32_t)claw_arg_integer(call, "frequency_hz", 100000)};
}

bool claw_i2c_scan(claw_call_t *call) {
    claw_i2c_t probe = bus_of(call);
    bool any = false;
    for (probe.address = FIRST_ADDRESS; probe.address <= LAST_ADDRESS; probe.address++) {
        claw_status_t status = claw_user_i2c(call->claw, &probe, call->result);
        if (status == CLAW_OK) {
            any = claw_done(call, "0x%02x (%u) answers.\n", probe.address, probe.address);
        } else if (status != CLAW_ABSENT) {
            return false;
        }
    }
    return any || claw_done(call, "Nothing answers. Check the wiring and the power, or swap the pins.");
}

static int hex_digit(char letter) {
    static const char digits[] = "0123456789abcdef";
    const char *found = strchr(digits, tolower((unsigned char)letter));
    return found != NULL && letter != '\0' ? (int)(found - digits) : -1;
}

// Reads "0aff", "0a ff" or "0x0A, 0xFF".
static bool parse_hex(span_t rest, uint8_t bytes[CLAW_I2C_BYTES], size_t *size) {
    for (span_t word = span_word(&rest); word.size > 0; word = span_word(&rest)) {
        size_t at = word.size > 2 && word.bytes[0] == '0' && tolower((unsigned char)word.bytes[1]) == 'x' ? 2 : 0;
        for (; at < word.size; at += 2) {
            int high = hex_digit(word.bytes[at]);
            int low = at + 1 < word.size ? hex_digit(word.bytes[at + 1]) : -1;
            if (high < 0 || low < 0 || *size == CLAW_I2C_BYTES) {
                return false;
            }
            bytes[(*size)++] = (uint8_t)(high << 4 | low);
        }
    }
    return true;
}

bool claw_i2c_transfer(claw_call_t *call) {
    char hex[6 * CLAW_I2C_BYTES + 1];
    uint8_t write[CLAW_I2C_BYTES];
    uint8_t read[CLAW_I2C_BYTES];
    claw_i2c_t transfer = bus_of(call);
    transfer.address = (uint8_t)claw_arg_integer(call, "address", 0);
    transfer.write = write;
    transfer.read = read;
    transfer.read_size = (size_t)claw_arg_integer(call, "read_length", 0);
    claw_arg_string(call, "write_hex", hex, sizeof hex);
    if (!parse_hex(span_of(hex), write, &transfer.write_size)) {
        return claw_fail(call, "write_hex is up to %d pairs of hex digits, such as 0a ff.", CLAW_I2C_BYTES);
    }
    if (transfer.write_size == 0 && transfer.read_size == 0) {
        return claw_fail(call, "Give write_hex, read_length or both.");
    }
    claw_status_t status = claw_user_i2c(call->claw, &transfer, call->result);
    if (status == CLAW_ABSENT) {
        return claw_fail(call, "Nothing answers at 0x%02x. i2c_scan shows what does.", transfer.address);
    }
    if (status != CLAW_OK) {
        return false;
    }
    sink_print(call->result, "Wrote %u bytes, and read:", (unsigned)transfer.write_size);
    for (size_t i = 0; i < transfer.read_size; i++) {
        sink_print(call->result, " %02x", read[i]);
    }
    return claw_done(call, "%s", transfer.read_size == 0 ? " nothing" : "");
}
