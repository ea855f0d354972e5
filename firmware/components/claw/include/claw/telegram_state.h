// The memory of the Telegram channel. It starts as all zeroes.
#pragma once

typedef struct {
    char reserved;
} claw_telegram_state_t;
