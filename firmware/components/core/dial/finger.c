#include "finger.h"

#include <stdlib.h>

#include "contract_limits.h"

// A swipe goes at least half as far again along its axis as across it.
static bool is_swipe(int along, int across) {
    return abs(along) >= LIMIT_SWIPE_PX && 2 * abs(along) >= 3 * abs(across);
}

finger_gesture_t finger_sample(finger_t *finger, int x, int y, bool down, uint32_t now) {
    if (!finger->down) {
        *finger = (finger_t){.down = down, .start_x = x, .start_y = y, .y = y, .down_at = now};
        return down ? FINGER_DOWN : FINGER_NONE;
    }
    int dx = x - finger->start_x;
    int dy = y - finger->start_y;
    finger->down = down;
    finger->moved_y = y - finger->y;
    finger->y = y;
    finger->strayed = finger->strayed || dx * dx + dy * dy > LIMIT_TAP_PX * LIMIT_TAP_PX;
    if (down) {
        return finger->strayed ? FINGER_DRAG : FINGER_NONE;
    }
    if (!finger->strayed) {
        return now - finger->down_at < LIMIT_TAP_MS ? FINGER_TAP : FINGER_NONE;
    }
    if (is_swipe(dx, dy)) {
        return dx < 0 ? FINGER_SWIPE_LEFT : FINGER_SWIPE_RIGHT;
    }
    if (is_swipe(dy, dx)) {
        return dy < 0 ? FINGER_SWIPE_UP : FINGER_SWIPE_DOWN;
    }
    return FINGER_NONE;
}
