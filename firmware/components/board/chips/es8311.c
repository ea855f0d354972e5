#include "es8311.h"

enum { ES8311_ADDRESS = 0x18, ES8311_ANALOGUE = 0x0D, ES8311_ARMINGS = 3, ES8311_ARMING_MS = 30 };

// clang-format off
static const chip_setting_t opening[] = {
    {0x44, 0x08}, {0x44, 0x08},                             // I2C noise filter; the first write may not take
    {0x0D, 0xFA},                                           // analogue stage off, as it is on after a warm reset
    {0x01, 0x30}, {0x02, 0x00}, {0x03, 0x10}, {0x16, 0x24}, // slow clocks; ADC scale +24 dB
    {0x04, 0x10}, {0x05, 0x00},
    {0x0B, 0x00}, {0x0C, 0x00}, {0x10, 0x1F}, {0x11, 0x7F}, // power-up times and bias
    {0x00, 0x80},                                           // out of reset, as a slave
};

static const chip_setting_t starting[] = {
    {0x13, 0x10},                                           // drive the output
    {0x1B, 0x0A}, {0x1C, 0x64},                             // cut the microphone's rumble
    {0x09, 0x0C}, {0x0A, 0x0C},                             // 16 bits each way
    {0x03, 0x10}, {0x04, 0x20},                             // oversampling for 16 kHz
    {0x07, 0x00}, {0x08, 0xFF}, {0x06, 0x03},               // clock dividers
    {0x17, 0xCB},                                           // ADC +6 dB
    {0x0E, 0x02}, {0x12, 0x00},                             // ADC and DAC on
    {0x14, 0x17},                                           // differential microphone, +21 dB
    {0x0D, 0x01},                                           // analogue stage on
    {0x15, 0x40}, {0x37, 0x08}, {0x45, 0x00},               // ramps, and no equaliser
    {0x31, 0x00}, {0x32, 0xBF},                             // unmuted, at 0 dB
};

static const chip_setting_t clocking[][2] = {
    [ES8311_FROM_MCLK] = {{0x01, 0x3F}, {0x02, 0x00}},
    [ES8311_FROM_BCLK] = {{0x01, 0xBF}, {0x02, 0x18}},      // multiplied by 8
};
// clang-format on

// The analogue stage takes its setting only once the clocks have run for a while. Before that it reads back as on,
// yet records silence.
static bool arm_microphone(const chip_t *codec) {
    bool armed = true;
    for (int i = 0; armed && i < ES8311_ARMINGS; i++) {
        codec->bus->wait(ES8311_ARMING_MS);
        armed = chip_set(codec, ES8311_ANALOGUE, 0x01);
    }
    return armed;
}

const char *es8311_start(const chip_bus_t *bus, es8311_clock_t clock) {
    const chip_t codec = {.bus = bus, .address = ES8311_ADDRESS};
    if (!chip_set_all(&codec, opening, CHIP_COUNT(opening))) {
        return "no answer from the ES8311 at I2C address 18";
    }
    bool started = chip_set_all(&codec, clocking[clock], CHIP_COUNT(clocking[clock])) &&
                   chip_set_all(&codec, starting, CHIP_COUNT(starting)) && arm_microphone(&codec);
    return started ? NULL : "the ES8311 answered, then refused a setting";
}
