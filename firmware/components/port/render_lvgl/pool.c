// After a failed allocation LVGL follows a null pointer in some places, and in others leaves out what it was drawing.
// A card with a line left out must never stay up, so the linker sends every allocation through here.
#include "pool.h"

#include <stdio.h>
#include <stdlib.h>

#include "lvgl.h"

void *__real_lv_malloc_core(size_t size);
void *__real_lv_realloc_core(void *block, size_t size);

static void *abort_if_null(void *block, size_t size) {
    if (block == NULL) {
        (void)fprintf(stderr, "AD_FAULT lvgl: no room for %u more bytes\n", (unsigned)size);
        abort();
    }
    return block;
}

void *__wrap_lv_malloc_core(size_t size) {
    return abort_if_null(__real_lv_malloc_core(size), size);
}

void *__wrap_lv_realloc_core(void *block, size_t size) {
    return abort_if_null(__real_lv_realloc_core(block, size), size);
}

uint32_t pool_peak(void) {
    lv_mem_monitor_t monitor;
    lv_mem_monitor(&monitor);
    return (uint32_t)(monitor.max_used + LV_MEM_SIZE - monitor.total_size);
}
