// Telegram, as a module and as a channel whose addresses are chats. docs/claw-telegram.md describes it.
#pragma once

#include "runtime/job.h"
#include "runtime/module.h"

extern const claw_module_t claw_telegram_module;
extern const claw_channel_t claw_telegram_channel;

// Returns where to send what nobody asked for just now: to this chat if it is still allowed, or with zero to the first
// that is. Returns zero if there is nowhere.
int64_t claw_telegram_recipient(claw_t *claw, int64_t chat);
