// Long polling, and what each update leads to.
#include <string.h>

#include "bot.h"
#include "runtime/config.h"
#include "runtime/table.h"

#define PAUSED_KEY "telegram.paused"
#define SHORTEST_POLL_MS 1000
#define LONGEST_POLL_S 50
#define LONGEST_REST_S 300
// The server holds a poll for this long, whatever its timeout, if one with the same offset came less than this before.
#define REPEAT_MS 3000

// An offset belongs to one bot, whose id is the public first part of its token.
static void offset_key(claw_t *claw, char key[CLAW_KEY_BYTES]) {
    char token[CLAW_VALUE_BYTES];
    claw_config(claw, "telegram.token", token, sizeof token);
    text_format(key, CLAW_KEY_BYTES, "telegram.offset.%.*s", (int)strspn(token, "0123456789"), token);
}

static void post_job(claw_t *claw, bot_place_t place, claw_job_kind_t kind, span_t text) {
    claw_job_t job = {
        .channel = &claw_telegram_channel, .address = place.chat, .topic = place.topic, .kind = kind, .text = text};
    claw_status_t status = claw_post(claw, &job);
    if (status != CLAW_OK) {
        send_notice(claw, place, &bot_texts[status == CLAW_FULL ? SAY_BUSY : SAY_TOO_LONG]);
    }
}

static void set_paused(claw_t *claw, bot_place_t place, bool paused) {
    bool stored = claw_table_set(claw, CLAW_STATE, PAUSED_KEY, paused ? "1" : NULL) == CLAW_OK;
    int said = paused ? SAY_STOPPED : SAY_RESUMED;
    send_notice(claw, place, &bot_texts[stored ? said : SAY_NO_STORAGE]);
}

// Takes a command line without its slash.
static void obey_command(claw_t *claw, bot_place_t place, char *line) {
    // In a group, the bot's name follows the command's.
    size_t name_size = strcspn(line, "@ \n");
    memset(line + name_size, ' ', strcspn(line + name_size, " \n"));
    span_t name = {line, name_size};
    if (span_is(name, "stop")) {
        claw_stop(claw);
        set_paused(claw, place, true);
    } else if (span_is(name, "resume")) {
        set_paused(claw, place, false);
    } else if (span_is(name, "start")) {
        send_notice(claw, place, &bot_texts[SAY_HELLO]);
    } else {
        post_job(claw, place, CLAW_COMMAND, span_of(span_is(name, "settings") ? "stats" : line));
    }
}

// Finds whether to act on the update, which may take more calls.
static bot_result_t screen_update(claw_t *claw, bool *wanted) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    const claw_telegram_reply_t *reply = &state->reply;
    group_follow(claw, reply->chat);
    // Both must be listed, or anyone who joins an allowed group could approve things.
    *wanted = bot_allows(claw, reply->sender) && bot_allows(claw, reply->chat);
    if (!*wanted && reply->chat != 0) {
        state->stranger = bot_allows(claw, reply->sender) ? reply->chat : reply->sender;
    }
    return *wanted && reply->press[0] == '\0' ? group_addresses_bot(claw, wanted) : (bot_result_t){CLAW_OK, 0};
}

static void act_on_update(claw_t *claw) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    bot_place_t place = {state->reply.chat, state->reply.in_topic ? (int32_t)state->reply.thread : 0};
    if (state->reply.press[0] != '\0') {
        question_pressed(claw);
    } else if (state->reply.media || state->reply.too_long) {
        send_notice(claw, place, &bot_texts[state->reply.media ? SAY_TEXT_ONLY : SAY_TOO_LONG]);
    } else if (state->text[0] == '/') {
        obey_command(claw, place, state->text + 1);
    } else if (claw_table_number(claw, CLAW_STATE, PAUSED_KEY, 0) != 0) {
        send_notice(claw, place, &bot_texts[SAY_PAUSED]);
    } else {
        post_job(claw, place, CLAW_PROMPT, span_of(state->text));
    }
}

static void rest_after(claw_t *claw, bot_result_t result) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    state->failures = (uint8_t)(state->failures + (state->failures < 8));
    int64_t seconds = result.code == 401 || result.code == 404 ? LONGEST_REST_S : 1 << state->failures;
    seconds = state->reply.retry_after > seconds ? state->reply.retry_after : seconds;
    state->rest_ms = (uint32_t)(seconds < 86400 ? seconds : 86400) * 1000;
    state->rested_from = claw->port.millis(claw->port.context);
    bot_complain(claw, result);
}

uint32_t updates_rest(claw_t *claw) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    uint32_t rested = claw->port.millis(claw->port.context) - state->rested_from;
    state->rest_ms = rested < state->rest_ms ? state->rest_ms : 0;
    return state->rest_ms > 0 ? state->rest_ms - rested : 0;
}

bool updates_poll(claw_t *claw, uint32_t ms, bool (*cancel)(claw_t *claw)) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    if (!state->enabled || updates_rest(claw) > 0) {
        return false;
    }
    char key[CLAW_KEY_BYTES];
    char body[128];
    uint32_t seconds = ms < LONGEST_POLL_S * 1000 ? (ms + 999) / 1000 : LONGEST_POLL_S;
    offset_key(claw, key);
    int64_t offset = claw_table_number(claw, CLAW_STATE, key, 0);
    uint32_t began = claw->port.millis(claw->port.context);
    if (ms < REPEAT_MS && offset == state->polled_offset && began - state->polled_at < REPEAT_MS) {
        return false;
    }
    text_format(body, sizeof body,
                "{\"offset\":%lld,\"limit\":1,\"timeout\":%d,\"allowed_updates\":[\"message\",\"callback_query\"]}",
                (long long)offset, (int)seconds);
    state->text[0] = '\0';
    bot_result_t result = bot_call(
        claw, &(bot_call_t){.method = "getUpdates", .body = span_of(body), .wait_s = seconds, .cancel = cancel});
    state->polled_offset = offset;
    state->polled_at = claw->port.millis(claw->port.context);
    bool wanted = false;
    if (result.status == CLAW_OK && state->reply.updated) {
        result = screen_update(claw, &wanted);
    }
    // The offset is stored first, or an update that restarts the device would come again for ever.
    if (result.status == CLAW_OK && state->reply.updated) {
        result.status = claw_table_set_number(claw, CLAW_STATE, key, state->reply.update + 1);
    }
    if (result.status == CLAW_OK) {
        if (state->failures > 0) {
            state->failures = 0;
            state->problem[0] = '\0';
        }
        if (wanted) {
            act_on_update(claw);
        } else if (!state->reply.updated && seconds > 0) {
            // A server that does not hold the call must not be asked in a tight loop.
            state->rested_from = began;
            state->rest_ms = SHORTEST_POLL_MS;
        }
    } else if (result.status != CLAW_STOPPED) {
        rest_after(claw, result);
    }
    return true;
}
