// What a hub says that belongs to no session: how many found no room, the plan's quota, and the person's replies.
#include "internal.h"

// Past this the clock's wrap would make a reset time meaningless.
#define LONGEST_RESET_S ((int64_t)24 * 24 * 3600)

static uint16_t count_of(int64_t number) {
    return number > 0 && number <= LIMIT_HUB_SESSIONS ? (uint16_t)number : 0;
}

static void warn_of_quota(dial_t *dial) {
    dial_overview_t *overview = &dial->overview;
    bool near = overview->quota_percent >= LIMIT_QUOTA_WARNING;
    if (near && !overview->warned) {
        screen_wake(dial);
        effect_sound(dial, SOUND_DONE);
        dial_toast(dial, span_of("Your plan's quota is nearly used up"));
    }
    overview->warned = near;
}

void overview_update(dial_t *dial, uint8_t source, const message_t *message) {
    dial_source_t *from = &dial->sources[source];
    from->rev = (uint32_t)message->rev;
    from->no_voice = message->no_voice;
    from->hidden = (dial_tally_t){.sessions = count_of(message->hidden),
                                  .requests = count_of(message->hidden_waiting),
                                  .in = {[DIAL_STATE_WAITING] = count_of(message->hidden_waiting),
                                         [DIAL_STATE_FAILED] = count_of(message->hidden_failed),
                                         [DIAL_STATE_QUESTION] = count_of(message->hidden_questions),
                                         [DIAL_STATE_FINISHED] = count_of(message->hidden_finished),
                                         [DIAL_STATE_WORKING] = count_of(message->hidden_working)}};

    // The hub on the cable comes first, and then whichever had something to say first.
    dial_overview_t *overview = &dial->overview;
    bool vacant = overview->quota[0] == '\0' && overview->replies[0] == '\0';
    bool has_any = message->quota.size > 0 || message->replies.size > 0;
    if (!vacant && source != overview->source && !(source == DIAL_SOURCE_USB && has_any)) {
        return;
    }
    int64_t resets_s = message->quota_resets - message->time;
    overview->source = source;
    if (!span_is(message->replies, overview->replies)) {
        screen_move_buttons(dial);
    }
    utf8_copy(overview->replies, sizeof overview->replies, message->replies);
    utf8_copy(overview->quota, sizeof overview->quota, message->quota);
    overview->quota_percent = (uint8_t)((uint64_t)message->quota_percent < 100 ? message->quota_percent : 100);
    overview->quota_heard_at = dial->now;
    overview->quota_resets_ms = resets_s > 0 && resets_s <= LONGEST_RESET_S ? (uint32_t)resets_s * 1000 : 0;
    if (overview->quota[0] != '\0') {
        warn_of_quota(dial);
    }
}

void overview_forget(dial_t *dial, uint8_t source) {
    if (dial->overview.source == source) {
        dial->overview = (dial_overview_t){.warned = dial->overview.warned};
    }
}
