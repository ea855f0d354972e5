// What the app's files share.
#pragma once

#include "app.h"
#include "json_writer.h"

// send.c

void send_frame(app_t *app, uint8_t type, const void *payload, size_t size);

// Sends an evidence line, such as "AD_SCREEN inbox", to a hub that has welcomed the dial.
void send_evidence(app_t *app, const char *topic, const char *fact);

// effects.c

// Carries out the reducer's effects.
void effects_run(app_t *app);

// panel.c

// Brings the panel up to date with the state.
void panel_refresh(app_t *app);
void panel_touch(app_t *app, int x, int y, bool down, bool injected);
const char *panel_screen_name(dial_screen_t screen);

// Takes a change of a pusher or a button.
void panel_push(app_t *app, bool b, bool down, bool injected);

// guest.c

// Returns what the guest may show now, which is nothing while the dial needs the panel.
app_guest_view_t guest_view(const app_t *app);

// Tells the dial what it must know of the guest, and returns guest_view.
app_guest_view_t guest_sync(app_t *app);

// Sends away a guest that covers the panel and takes no keys. Returns whether there was one.
bool guest_dismiss(app_t *app);

// keys.c

void keys_change(app_t *app, board_key_t key, bool injected);
void keys_push(app_t *app, bool b, bool down, bool injected);

// Repeats a key or ends a hold when due. Returns the milliseconds until it next has to.
uint32_t keys_poll(app_t *app);

// highlight.c

typedef enum {
    NAV_UP,
    NAV_DOWN,
    NAV_LEFT,
    NAV_RIGHT,
    NAV_ENTER,
    NAV_BACK,
    NAV_NEXT,  // of two buttons, the one that moves
    NAV_PRESS, // and the other
} nav_t;

// Handles a key or button, if its press still counts.
void highlight_navigate(app_t *app, nav_t way, const dial_origin_t *origin);

// link.c

void link_on_frame(void *context, uint8_t type, uint8_t *payload, size_t size);

// Greets and abandons partial frames when due. Returns the milliseconds until it next has to.
uint32_t link_poll(app_t *app);

// selftest.c

// Beeps and saves the results when due. Returns the milliseconds until it next has to.
uint32_t selftest_poll(app_t *app);

// Logs the last stored results.
void selftest_report(app_t *app);

// storage.c

void storage_load(app_t *app);
void storage_save_settings(app_t *app);
void storage_save_touch_map(app_t *app);

// Says which touch map is in use.
void storage_report_touch_map(app_t *app);

// Returns false if the message is not valid.
bool storage_pair(app_t *app, const message_t *message);

// Revokes one computer, or all of them if client is empty.
void storage_forget(app_t *app, span_t client);

// diag.c, diag_act.c, diag_display.c

dial_receipt_t diag_receive(app_t *app, const message_t *message);

// Returns false if there is no such action.
bool diag_act(app_t *app, const message_t *action);

// Answers diag.shot and diag.display. Returns false for any other message, and if the port draws no pixels.
bool diag_display(app_t *app, const message_t *message);

// Answers a card.get for a request that diag_act made up, and returns false for any other.
bool diag_serve_card(app_t *app, const effect_t *get);
