// The tools of the pins part that have files of their own.
#pragma once

#include "claw/guard.h"
#include "claw/tools.h"

#define CLAW_I2C_BYTES 64

bool claw_i2c_scan(claw_call_t *call);
bool claw_i2c_transfer(claw_call_t *call);
bool claw_dht_read(claw_call_t *call);
