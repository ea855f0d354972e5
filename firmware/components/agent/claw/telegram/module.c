// Telegram's settings, its allow list, and its use of the agent's idle time.
#include <string.h>

#include "bot.h"
#include "runtime/config.h"

const claw_text_t bot_texts[SAY_COUNT + 1] = {
    [SAY_HELLO] = {"telegram.hello", "Write to me as you would to a person. /help lists the commands, /settings shows "
                                     "how I am set up, and /stop stops me until /resume."},
    [SAY_STOPPED] = {"telegram.stopped", "Stopped. I take no messages from here until /resume."},
    [SAY_PAUSED] = {"telegram.paused", "I am stopped, so I did not read that. Send /resume first."},
    [SAY_RESUMED] = {"telegram.resumed", "Listening again."},
    [SAY_TEXT_ONLY] = {"telegram.text_only", "I can only read text."},
    [SAY_TOO_LONG] = {"telegram.too_long", "That is longer than the 4096 bytes that I can take. Send it in parts."},
    [SAY_BUSY] = {"telegram.busy", "My queue is full, so I did not take that. Send it again in a moment."},
    [SAY_NO_STORAGE] = {"telegram.no_storage", "My storage failed or is full. /stats shows which."},
};

// Returns the first listed id that is this one, or with zero the first of all. Returns zero if there is none.
static int64_t find_listed(claw_t *claw, int64_t wanted) {
    char list[CLAW_VALUE_BYTES];
    claw_config(claw, "telegram.allow", list, sizeof list);
    span_t rest = span_of(list);
    int64_t id = 0;
    while (span_to_number(span_word(&rest), &id)) {
        if (wanted == 0 || group_current(claw, id) == group_current(claw, wanted)) {
            return id;
        }
    }
    return 0;
}

int64_t bot_id(claw_t *claw) {
    char token[CLAW_VALUE_BYTES];
    int64_t id = -1;
    claw_config(claw, "telegram.token", token, sizeof token);
    span_to_number((span_t){token, strcspn(token, ":")}, &id);
    return id;
}

bool bot_allows(claw_t *claw, int64_t id) {
    return id != 0 && find_listed(claw, id) != 0;
}

int64_t claw_telegram_recipient(claw_t *claw, int64_t chat) {
    return claw_state(claw)->telegram.enabled ? find_listed(claw, chat) : 0;
}

static bool check_token(claw_t *claw, const char *value, sink_t why) {
    (void)claw;
    size_t digits = strspn(value, "0123456789");
    if (digits > 0 && digits <= 20 && value[digits] == ':' && strpbrk(value, " /?#%") == NULL) {
        return true;
    }
    sink_print(why, "A bot's token is digits, a colon and letters, as BotFather gives it.");
    return false;
}

static bool check_allow(claw_t *claw, const char *value, sink_t why) {
    (void)claw;
    span_t rest = span_of(value);
    for (span_t word = span_word(&rest); word.size > 0; word = span_word(&rest)) {
        int64_t id = 0;
        if (!span_to_number(word, &id) || id == 0) {
            sink_print(why, "\"%.*s\" is no numeric id. Write to the bot, and stats shows yours.", (int)word.size,
                       word.bytes);
            return false;
        }
    }
    return true;
}

static bool check_server(claw_t *claw, const char *value, sink_t why) {
    (void)claw;
    if (strncmp(value, "https://", strlen("https://")) == 0 || strncmp(value, "http://", strlen("http://")) == 0) {
        return true;
    }
    sink_print(why, "The address must start with https:// or http://.");
    return false;
}

static const claw_setting_t bot_settings[] = {
    {.name = "telegram.token", .help = "the bot's token", .kind = CLAW_SETTING_SECRET, .check = check_token},
    {.name = "telegram.allow", .help = "the ids of the people and groups that it obeys", .check = check_allow},
    {"telegram.notify_minutes", "0", "name a session that has waited or failed this long; 0 is never",
     CLAW_SETTING_NUMBER, 0, 1440, NULL},
    {.name = "telegram.url",
     .default_value = "https://api.telegram.org",
     .help = "the Bot API server",
     .check = check_server},
    {0},
};

static void configure_bot(claw_t *claw) {
    char token[CLAW_VALUE_BYTES];
    claw_state(claw)->telegram.enabled = claw_config(claw, "telegram.token", token, sizeof token);
    claw_state(claw)->telegram.rest_ms = 0;
    claw_state(claw)->telegram.name[0] = '\0';
    notices_configure(claw);
}

static void report_bot(claw_t *claw, sink_t out) {
    const claw_telegram_state_t *state = &claw_state(claw)->telegram;
    if (!state->enabled) {
        return;
    }
    sink_print(out, "telegram: %s\n", find_listed(claw, 0) != 0 ? "on" : "on, but telegram.allow lists nobody");
    if (state->problem[0] != '\0') {
        sink_print(out, "telegram problem: %s\n", state->problem);
    }
    if (state->stranger != 0) {
        sink_print(out, "telegram last ignored: %lld\n", (long long)state->stranger);
    }
}

static uint32_t poll_bot(claw_t *claw) {
    notices_send(claw);
    uint32_t rest = updates_rest(claw);
    return rest > 0 ? rest : UINT32_MAX;
}

static bool has_work(claw_t *claw) {
    return claw_has_job(claw) || notices_wait(claw);
}

static bool idle_bot(claw_t *claw, uint32_t ms) {
    return updates_poll(claw, ms, has_work);
}

const claw_module_t claw_telegram_module = {
    .settings = bot_settings,
    .texts = bot_texts,
    .configure = configure_bot,
    .report = report_bot,
    .poll = poll_bot,
    .idle = idle_bot,
    .tick = notices_tick,
};
