// What running on the battery changes: the panel dims and sleeps sooner, and a low charge is announced.
#include "internal.h"

// A board that cannot sense its supply still knows a hub on USB.
bool battery_is_in_use(const dial_t *dial) {
    return dial->device.battery >= 0 && !dial->device.plugged && !dial->sources[DIAL_SOURCE_USB].connected;
}

uint8_t dial_light(const dial_t *dial) {
    if (!dial->awake) {
        return 0;
    }
    uint8_t percent = dial->settings.brightness;
    bool dimmed = battery_is_in_use(dial) && dial->now - dial->active_at >= LIMIT_BATTERY_DIM_MS;
    return dimmed ? (uint8_t)((percent + 3) / 4) : percent;
}

void dial_battery(dial_t *dial, int percent, bool charging, bool plugged) {
    dial_device_t *device = &dial->device;
    if (device->plugged && !plugged) {
        dial->active_at = dial->now; // Whoever pulled the cable is looking at it.
    }
    device->battery = (int8_t)percent;
    device->charging = charging;
    device->plugged = plugged;
    // A reading wanders, so a warning is repeated only after a real charge.
    if (plugged || percent >= 2 * LIMIT_BATTERY_LOW_PERCENT) {
        device->battery_warnings = 0;
    }
    uint8_t due = (uint8_t)((percent <= LIMIT_BATTERY_LOW_PERCENT) + (percent <= LIMIT_BATTERY_EMPTY_PERCENT));
    if (battery_is_in_use(dial) && due > device->battery_warnings) {
        device->battery_warnings = due;
        screen_wake(dial);
        dial_toast(dial, span_of(due == 1 ? "Battery low. Plug in soon" : "Battery almost empty. Plug in now"));
        effect_sound(dial, SOUND_DONE);
    }
}
