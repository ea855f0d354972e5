// Tells the person of sessions that have needed them for long. No model is called, and only names leave the dial.
#include <string.h>

#include "app.h"
#include "bot.h"
#include "crc.h"
#include "runtime/queue.h"

#define MINUTE_MS 60000u

_Static_assert(LIMIT_SESSIONS <= 32, "claw_telegram_notices_t.listed has one bit a session");

static bool has_failed(const dial_session_t *session) {
    return dial_state_of(session) == DIAL_STATE_FAILED;
}

// Returns zero for a session that needs nobody. A failure or a closing question counts until the person has seen it.
static uint32_t key_of_need(const dial_session_t *session) {
    dial_state_t state = dial_state_of(session);
    bool unseen = (state == DIAL_STATE_FAILED || state == DIAL_STATE_QUESTION) && session->row != DIAL_ROW_NONE;
    if (session->source == DIAL_SOURCE_RESIDENT || !(state == DIAL_STATE_WAITING || unseen)) {
        return 0;
    }
    uint32_t key = crc32_update(state, session->id, strlen(session->id) + 1);
    return crc32_update(key, session->request.id, strlen(session->request.id)) | 1;
}

static claw_need_t *find_need(claw_telegram_notices_t *notices, uint32_t key) {
    for (claw_need_t *need = notices->needs; need < notices->needs + LIMIT_SESSIONS; need++) {
        if (need->key == key) {
            return need;
        }
    }
    return NULL;
}

static void forget_met_needs(claw_telegram_notices_t *notices, const uint32_t keys[LIMIT_SESSIONS]) {
    for (claw_need_t *need = notices->needs; need < notices->needs + LIMIT_SESSIONS; need++) {
        bool stands = false;
        for (size_t i = 0; i < LIMIT_SESSIONS; i++) {
            stands |= keys[i] == need->key;
        }
        need->key = stands ? need->key : 0;
    }
}

// A line that does not fit waits for the next notice.
static bool add_line(claw_telegram_notices_t *notices, const dial_session_t *session, uint32_t ms) {
    size_t size = strlen(notices->text);
    bool fits = text_format(notices->text + size, sizeof notices->text - size,
                            has_failed(session) ? "%s failed %u min ago.\n" : "%s has waited for you for %u min.\n",
                            session->name, (unsigned)(ms / MINUTE_MS));
    if (!fits) {
        notices->text[size] = '\0';
    }
    return fits;
}

// Returns the milliseconds until another need is due.
static uint32_t write_notice(claw_telegram_notices_t *notices, const dial_t *dial) {
    uint32_t keys[LIMIT_SESSIONS] = {0};
    for (int i = 0; i < dial->count; i++) {
        keys[i] = key_of_need(&dial->sessions[i]);
    }
    forget_met_needs(notices, keys);
    notices->failed = notices->failed && dial->now - notices->failed_at < MINUTE_MS;
    uint32_t next = notices->failed ? MINUTE_MS : UINT32_MAX;
    for (int i = 0; i < dial->count; i++) {
        if (keys[i] == 0) {
            continue;
        }
        claw_need_t *need = find_need(notices, keys[i]);
        if (need == NULL) {
            need = find_need(notices, 0);
            *need = (claw_need_t){.key = keys[i], .since = dial->now};
        }
        uint32_t waited = dial->now - need->since;
        if (waited < notices->after_ms) {
            next = notices->after_ms - waited < next ? notices->after_ms - waited : next;
        } else if (!need->told && !notices->failed && add_line(notices, &dial->sessions[i], waited)) {
            notices->listed |= 1u << (need - notices->needs);
        }
    }
    return next;
}

// The text is written afresh each time, so that it names nothing that was settled while the agent was busy.
uint32_t notices_tick(claw_t *claw, app_t *app) {
    claw_telegram_notices_t *notices = &claw_state(claw)->telegram.notices;
    claw_lock(claw);
    bool was_ready = notices->listed != 0;
    notices->listed = 0;
    notices->text[0] = '\0';
    uint32_t next = notices->after_ms > 0 ? write_notice(notices, &app->dial) : UINT32_MAX;
    bool ready = notices->listed != 0;
    claw_unlock(claw);
    if (ready && !was_ready) {
        claw->port.wake(claw->port.context);
    }
    return next;
}

void notices_configure(claw_t *claw) {
    uint32_t minutes =
        claw_telegram_recipient(claw, 0) != 0 ? (uint32_t)claw_config_number(claw, "telegram.notify_minutes") : 0;
    claw_telegram_notices_t *notices = &claw_state(claw)->telegram.notices;
    claw_lock(claw);
    if (minutes == 0) {
        *notices = (claw_telegram_notices_t){0};
    }
    notices->after_ms = minutes * MINUTE_MS;
    claw_unlock(claw);
    claw->port.wake_dial(claw->port.context);
}

bool notices_wait(claw_t *claw) {
    claw_lock(claw);
    bool ready = claw_state(claw)->telegram.notices.listed != 0;
    claw_unlock(claw);
    return ready;
}

static void mark_told(claw_telegram_notices_t *notices, uint32_t listed, bool told) {
    for (size_t i = 0; i < LIMIT_SESSIONS; i++) {
        notices->needs[i].told = listed >> i & 1 ? told : notices->needs[i].told;
    }
}

void notices_send(claw_t *claw) {
    claw_telegram_notices_t *notices = &claw_state(claw)->telegram.notices;
    char text[sizeof notices->text];
    claw_lock(claw);
    uint32_t listed = notices->listed;
    memcpy(text, notices->text, sizeof text);
    mark_told(notices, listed, true);
    notices->listed = 0;
    claw_unlock(claw);
    if (listed == 0) {
        return;
    }
    claw_status_t status = send_words(claw, (bot_place_t){claw_telegram_recipient(claw, 0), 0}, text);
    if (status == CLAW_UNREACHABLE || status == CLAW_UNTRUSTED) {
        claw_lock(claw);
        mark_told(notices, listed, false);
        notices->failed = true;
        notices->failed_at = claw->port.millis(claw->port.context);
        claw_unlock(claw);
    }
    claw->port.wake_dial(claw->port.context);
}
