#pragma once

#include <stddef.h>

// Takes bytes that are on their way somewhere else.
typedef struct {
    void (*write)(void *context, const void *bytes, size_t size);
    void *context;
} sink_t;
