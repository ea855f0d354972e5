#include "runtime/tile.h"

#include <string.h>

#include "internal.h"
#include "runtime/queue.h"

static void unlock_and_show(claw_t *claw) {
    claw_unlock(claw);
    claw->port.wake_dial(claw->port.context);
}

void claw_tile_set_visible(claw_t *claw, bool visible) {
    claw_lock(claw);
    claw->shared.view.visible = visible;
    unlock_and_show(claw);
}

void claw_tile_begin(claw_t *claw, bool quiet) {
    claw_tile_view_t *view = &claw->shared.view;
    claw_lock(claw);
    view->turn++;
    view->change++;
    view->quiet = quiet;
    view->phase = CLAW_WORKING;
    view->line[0] = '\0';
    unlock_and_show(claw);
}

// The dial's lines hold no control characters, so each run of them and of spaces becomes one space.
static void copy_line(char *out, size_t capacity, const char *text) {
    size_t size = 0;
    for (span_t rest = span_trim(span_of(text)); rest.size > 0 && size + 1 < capacity; rest.bytes++, rest.size--) {
        bool blank = (unsigned char)rest.bytes[0] <= ' ' || rest.bytes[0] == 0x7F;
        if (!blank || (size > 0 && out[size - 1] != ' ')) {
            out[size++] = (char)(blank ? ' ' : rest.bytes[0]);
        }
    }
    out[span_whole((span_t){out, size}).size] = '\0';
}

#define LINE_BYTES (LIMIT_RECAP_BYTES + 1)

// A text that nearly fills a line may have been cut by its writer.
static void prepare_line(claw_t *claw, char line[LINE_BYTES], const char *text) {
    copy_line(line, LINE_BYTES, text);
    claw_mask(claw, line, strlen(text) + UTF8_MAX_BYTES >= LINE_BYTES && strchr(line, ' ') != NULL);
}

void claw_tile_show(claw_t *claw, claw_phase_t phase, const char *text) {
    claw_tile_view_t *view = &claw->shared.view;
    char line[LINE_BYTES];
    prepare_line(claw, line, text);
    claw_lock(claw);
    view->change++;
    view->phase = phase;
    memcpy(view->line, line, sizeof line);
    unlock_and_show(claw);
}

void claw_tile_notice(claw_t *claw, const char *text) {
    char line[LINE_BYTES];
    prepare_line(claw, line, text);
    claw_lock(claw);
    utf8_copy(claw->shared.view.notice, sizeof claw->shared.view.notice, span_of(line));
    unlock_and_show(claw);
}
