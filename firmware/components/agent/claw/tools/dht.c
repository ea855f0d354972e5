// DHT11 and DHT22 sensors. After a low start signal, one sends 40 bits as high pulses: about 27 us for a zero and 70
// for a one. They are humidity, temperature, and the sum of those four bytes.
#include "pins.h"
#include "runtime/job.h"

#define DHT_BITS 40
#define DHT_ONE_US 48
#define DHT_TRIES 3
#define DHT_REST_MS 2000

// The bits are the last pulses, since the release of the line and the sensor's greeting come first.
static bool decode_dht(const uint8_t *widths, size_t count, uint8_t bytes[5]) {
    if (count < DHT_BITS) {
        return false;
    }
    for (size_t bit = 0; bit < DHT_BITS; bit++) {
        bytes[bit / 8] = (uint8_t)(bytes[bit / 8] << 1 | (widths[count - DHT_BITS + bit] > DHT_ONE_US));
    }
    return (uint8_t)(bytes[0] + bytes[1] + bytes[2] + bytes[3]) == bytes[4];
}

static bool report_dht(claw_call_t *call, const uint8_t bytes[5], bool dht11) {
    int humidity = dht11 ? bytes[0] * 10 + bytes[1] : bytes[0] << 8 | bytes[1];
    int warmth = dht11 ? bytes[2] * 10 + (bytes[3] & 0x7F) : (bytes[2] & 0x7F) << 8 | bytes[3];
    bool negative = (bytes[dht11 ? 3 : 2] & 0x80) != 0;
    return claw_done(call, "%s%d.%d C, %d.%d %% humidity", negative ? "-" : "", warmth / 10, warmth % 10, humidity / 10,
                     humidity % 10);
}

bool claw_dht_read(claw_call_t *call) {
    char model[8];
    claw_arg_string(call, "model", model, sizeof model);
    bool dht11 = span_is(span_of(model), "dht11");
    int pin = (int)claw_arg_integer(call, "pin", -1);
    for (int tried = 0; tried < DHT_TRIES && !claw_wait(call->claw, tried > 0 ? DHT_REST_MS : 0, claw_stopped);
         tried++) {
        uint8_t widths[DHT_BITS + 2];
        uint8_t bytes[5] = {0};
        size_t count = sizeof widths;
        if (claw_user_pulses(call->claw, pin, dht11 ? 20000 : 1100, widths, &count, call->result) != CLAW_OK) {
            return false;
        }
        if (decode_dht(widths, count, bytes)) {
            return report_dht(call, bytes, dht11);
        }
    }
    return claw_fail(call, "No valid reading on pin %d. Check the model, the power and the pull-up resistor.", pin);
}
