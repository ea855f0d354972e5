// The tools of the pins module that have files of their own.
#pragma once

#include "claw/tools.h"
#include "runtime/guard.h"

#define CLAW_I2C_BYTES 64

bool claw_i2c_scan(claw_call_t *call);
bool claw_i2c_transfer(claw_call_t *call);
bool claw_dht_read(claw_call_t *call);
