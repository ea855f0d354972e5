// The only way to the pins.
#include "internal.h"
#include "runtime/guard.h"
#include "runtime/question.h"
#include "runtime/state.h"

bool claw_parse_pins(const char *list, uint64_t *pins) {
    span_t rest = span_of(list);
    *pins = span_is(rest, "all") ? UINT64_MAX : 0;
    if (span_is_among(rest, "all, none")) {
        return true;
    }
    for (span_t word = span_word(&rest); word.size > 0; word = span_word(&rest)) {
        int64_t pin = 0;
        if (!span_to_number(word, &pin) || pin < 0 || pin >= CLAW_PINS) {
            return false;
        }
        *pins |= (uint64_t)1 << pin;
    }
    return true;
}

void claw_list_pins(sink_t sink, uint64_t pins) {
    sink_print(sink, "%s", pins == 0 ? "none" : "");
    for (int pin = 0; pins != 0; pin++, pins >>= 1) {
        if (pins & 1) {
            sink_print(sink, "%d%s", pin, pins > 1 ? ", " : "");
        }
    }
}

static uint64_t pins_in(claw_t *claw, const char *setting) {
    char list[CLAW_VALUE_BYTES];
    uint64_t pins = 0;
    claw_config(claw, setting, list, sizeof list);
    return claw_parse_pins(list, &pins) ? pins & claw->port.pins : 0;
}

uint64_t claw_user_pins(claw_t *claw) {
    return pins_in(claw, "pins");
}

static bool holds_pin(uint64_t pins, int pin) {
    return pin >= 0 && pin < CLAW_PINS && (pins >> pin & 1);
}

static bool allow_pin(claw_t *claw, int pin, sink_t why) {
    uint64_t pins = claw_user_pins(claw);
    if (!holds_pin(pins, pin)) {
        sink_print(why, "Pin %d is not allowed. The allowed pins are: ", pin);
        claw_list_pins(why, pins);
        sink_print(why, ".");
    }
    return holds_pin(pins, pin);
}

static bool trusts_pin(claw_t *claw, int pin) {
    return holds_pin(pins_in(claw, "pins.trusted"), pin);
}

static claw_status_t explain_pin(claw_status_t status, int pin, sink_t why) {
    if (status != CLAW_OK) {
        sink_print(why, "Cannot use pin %d: %s. Check the wiring.", pin, claw_status_text(status));
    }
    return status;
}

claw_status_t claw_user_gpio_write(claw_t *claw, int pin, bool high, sink_t why) {
    if (!allow_pin(claw, pin, why)) {
        return CLAW_FORBIDDEN;
    }
    char body[32];
    text_format(body, sizeof body, "GPIO %d %s", pin, high ? "high" : "low");
    claw_status_t status = trusts_pin(claw, pin) ? CLAW_OK : claw_approve(claw, "Drive a pin", span_of(body), why);
    if (status != CLAW_OK) {
        return status;
    }
    return explain_pin(claw->port.gpio_write(claw->port.context, (uint8_t)pin, high), pin, why);
}

claw_status_t claw_user_gpio_read(claw_t *claw, int pin, bool *high, sink_t why) {
    if (!allow_pin(claw, pin, why)) {
        return CLAW_FORBIDDEN;
    }
    return explain_pin(claw->port.gpio_read(claw->port.context, (uint8_t)pin, high), pin, why);
}

// Even a read pulls its pins low, which would switch a relay that is wired there. One approval lasts for the job, so
// that a scan asks once.
static claw_status_t approve_pins(claw_t *claw, const char *title, uint64_t pins, sink_t why) {
    if ((pins & ~(claw->approved_pins | pins_in(claw, "pins.trusted"))) == 0) {
        return CLAW_OK;
    }
    claw_card_t card;
    claw_card_begin(claw, &card);
    sink_put(claw_card_add(&card, CARD_TITLE), span_of(title));
    sink_t body = claw_card_add(&card, CARD_BODY);
    sink_print(body, "Signal on GPIO ");
    claw_list_pins(body, pins);
    sink_print(body, " until this task ends");
    claw_status_t status = claw_card_approve(&card, why);
    claw->approved_pins |= status == CLAW_OK ? pins : 0;
    return status;
}

static claw_status_t approve_i2c_write(claw_t *claw, const claw_i2c_t *transfer, sink_t why) {
    claw_card_t card;
    claw_card_begin(claw, &card);
    sink_print(claw_card_add(&card, CARD_TITLE), "Write to I2C");
    sink_t body = claw_card_add(&card, CARD_BODY);
    sink_print(body, "0x%02x on SDA %u, SCL %u:", transfer->address, transfer->sda, transfer->scl);
    for (size_t i = 0; i < transfer->write_size; i++) {
        sink_print(body, " %02x", transfer->write[i]);
    }
    return claw_card_approve(&card, why);
}

claw_status_t claw_user_i2c(claw_t *claw, const claw_i2c_t *transfer, sink_t why) {
    if (!allow_pin(claw, transfer->sda, why) || !allow_pin(claw, transfer->scl, why)) {
        return CLAW_FORBIDDEN;
    }
    if (transfer->sda == transfer->scl) {
        sink_print(why, "SDA and SCL must be two different pins.");
        return CLAW_INVALID;
    }
    claw_status_t status = CLAW_OK;
    if (transfer->write_size == 0) {
        status = approve_pins(claw, "Read from I2C", (uint64_t)1 << transfer->sda | (uint64_t)1 << transfer->scl, why);
    } else if (!trusts_pin(claw, transfer->sda) || !trusts_pin(claw, transfer->scl)) {
        status = approve_i2c_write(claw, transfer, why);
    }
    if (status != CLAW_OK) {
        return status;
    }
    status = claw->port.i2c(claw->port.context, transfer);
    return status == CLAW_ABSENT ? status : explain_pin(status, transfer->sda, why);
}

claw_status_t claw_user_pulses(claw_t *claw, int pin, uint32_t start_us, uint8_t *widths, size_t *count, sink_t why) {
    if (!allow_pin(claw, pin, why)) {
        return CLAW_FORBIDDEN;
    }
    claw_status_t status = approve_pins(claw, "Read a sensor", (uint64_t)1 << pin, why);
    if (status != CLAW_OK) {
        return status;
    }
    return explain_pin(claw->port.pulses(claw->port.context, (uint8_t)pin, start_us, widths, count), pin, why);
}
