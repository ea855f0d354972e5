// A picture's side on the agent's task. Each change is a frame, which is posted to the dial's task and waited for.
#include <string.h>

#include "internal.h"
#include "runtime/queue.h"
#include "runtime/state.h"

#define FRAME_MS 33u

// For this long after a picture was sent away, only a person's own command may open another.
#define RESPITE_MS 10000u

static uint32_t gfx_clock(const claw_t *claw) {
    return claw->port.millis(claw->port.context);
}

static bool is_drawn(claw_t *claw) {
    screen_t *screen = screen_of_claw(claw);
    claw_lock(claw);
    bool drawn = screen->drawn == screen->posted;
    claw_unlock(claw);
    return drawn || claw_closing(claw);
}

// The wait outlasts an interruption, because the dial's task may be reading the pixels.
static bool post_frame(claw_t *claw, gfx_t *gfx) {
    screen_t *screen = screen_of_claw(claw);
    claw_lock(claw);
    screen->gfx = gfx;
    screen->posted++;
    claw_unlock(claw);
    claw->port.wake_dial(claw->port.context);
    while (!claw_wait(claw, LIMIT_PING_MS, is_drawn)) {
    }
    claw_lock(claw);
    bool welcome = !screen->dismissed;
    claw_unlock(claw);
    return welcome;
}

size_t gfx_bytes(int width, int height) {
    bool fits = width > 0 && width <= GFX_WIDTH && height > 0 && height <= GFX_HEIGHT;
    return fits ? sizeof(gfx_t) + (size_t)(width * height) : 0;
}

// Takes the screen and returns NULL, or returns why it is not available.
static const char *claim_glass(screen_t *screen, const shell_call_t *call) {
    uint32_t now = gfx_clock(call->claw);
    const char *why = NULL;
    claw_lock(call->claw);
    if (screen->gfx != NULL) {
        why = "a picture is open already";
    } else if (screen->dismissed && call->terminal == NULL && now - screen->dismissed_at < RESPITE_MS) {
        why = "the person has just sent a picture away";
    } else {
        screen->dismissed = false;
        screen->typed_for = screen->console != NULL && call->terminal == &screen->console->terminal;
    }
    claw_unlock(call->claw);
    return why;
}

gfx_t *gfx_open(shell_call_t *call, void *memory, int width, int height) {
    if (gfx_bytes(width, height) == 0) {
        shell_fail(call, "a picture is from 1 by 1 to %d by %d pixels", GFX_WIDTH, GFX_HEIGHT);
        return NULL;
    }
    const char *why = claim_glass(screen_of_claw(call->claw), call);
    if (why != NULL) {
        shell_fail(call, "%s", why);
        return NULL;
    }
    gfx_t *gfx = memset(memory, 0, gfx_bytes(width, height));
    gfx->image = (gfx_image_t){(uint8_t *)(gfx + 1), width, height};
    memcpy(gfx->palette, screen_ansi_colors, sizeof screen_ansi_colors);
    for (int i = 16; i <= UINT8_MAX; i++) {
        gfx_set_color(gfx, (uint8_t)i, screen_xterm_color(i));
    }
    post_frame(call->claw, gfx);
    return gfx;
}

void gfx_set_color(gfx_t *gfx, uint8_t index, uint32_t rgb) {
    gfx->palette[index] = RGB565(rgb);
}

bool gfx_show(shell_call_t *call) {
    screen_t *screen = screen_of_claw(call->claw);
    bool welcome = post_frame(call->claw, screen->gfx);
    uint32_t spent = gfx_clock(call->claw) - screen->shown_at;
    bool goes_on = welcome && shell_sleep(call, spent < FRAME_MS ? FRAME_MS - spent : 0);
    screen->shown_at = gfx_clock(call->claw);
    return goes_on;
}

void gfx_close(shell_call_t *call) {
    if (screen_of_claw(call->claw)->gfx != NULL) {
        post_frame(call->claw, NULL);
    }
}
