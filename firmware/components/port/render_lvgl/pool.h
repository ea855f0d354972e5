// LVGL's memory.
#pragma once

#include <stdint.h>

// Returns the most bytes that were ever in use, with the allocator's own.
uint32_t pool_peak(void);
