// Lending the panel to a guest.
#include "internal.h"

void app_host(app_t *app, const app_guest_t *guest) {
    dial_device_t *device = &app->dial.device;
    app->guest = *guest;
    utf8_copy(device->guest, sizeof device->guest, span_of(guest->name != NULL ? guest->name : ""));
}

app_guest_view_t guest_view(const app_t *app) {
    bool may_show = app->guest.view != NULL && dial_may_be_covered(&app->dial);
    return may_show ? app->guest.view(app->guest.context) : (app_guest_view_t){0};
}

app_guest_view_t guest_sync(app_t *app) {
    dial_t *dial = &app->dial;
    app_guest_view_t view = guest_view(app);
    bool covered = view.surface != NULL;
    if (covered != app->covered) {
        app->covered = covered;
        dial_interrupt(dial);
    }
    // A recap files no row while its tile is up, so no tile may be up unseen.
    if (covered && dial->screen == DIAL_AGENT) {
        dial_handle_gesture(dial, DIAL_PULL_UP);
    }
    dial_note_typing(dial, view.typed_at);
    return view;
}

bool guest_dismiss(app_t *app) {
    app_guest_view_t view = guest_view(app);
    bool dismissed = view.surface != NULL && !view.typed_at && app->dial.awake;
    if (dismissed) {
        app->guest.toggle(app->guest.context);
    }
    return dismissed;
}
