// What the app's files share.
#pragma once

#include "app.h"
#include "json_writer.h"

// send.c

void send_frame(app_t *app, uint8_t type, const void *payload, size_t size);

// Sends an evidence line, such as "AD_SCREEN drawer", to a hub that has welcomed the dial.
void send_evidence(app_t *app, const char *topic, const char *fact);

// perform.c

// Carries out the reducer's effects.
void perform_effects(app_t *app);

// glass.c

// Brings the panel up to date with the state.
void glass_refresh(app_t *app);
void glass_touch(app_t *app, int x, int y, bool down, bool injected);
const char *glass_screen_name(dial_screen_t screen);

// link.c

void link_on_frame(void *context, uint8_t type, uint8_t *payload, size_t size);

// Greets and abandons partial frames when due. Returns the milliseconds until it next has to.
uint32_t link_poll(app_t *app);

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
