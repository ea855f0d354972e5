// Base64, with padding.
#pragma once

#include <stdint.h>

#include "sink.h"
#include "utf8.h"

extern const char base64_digits[64 + 1];

void base64_write(sink_t sink, span_t bytes);
