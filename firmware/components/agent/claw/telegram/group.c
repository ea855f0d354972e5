// Groups, where most messages are meant for others and the id can change.
#include <string.h>

#include "bot.h"
#include "runtime/table.h"

static const char *moved_key(char key[CLAW_KEY_BYTES], int64_t group) {
    text_format(key, CLAW_KEY_BYTES, "telegram.moved.%lld", (long long)group);
    return key;
}

int64_t group_current(claw_t *claw, int64_t chat) {
    char key[CLAW_KEY_BYTES];
    return chat < 0 ? claw_table_number(claw, CLAW_STATE, moved_key(key, chat), chat) : chat;
}

bool group_follow(claw_t *claw, int64_t chat) {
    const claw_telegram_reply_t *reply = &claw_state(claw)->telegram.reply;
    int64_t from = reply->moved_from != 0 ? reply->moved_from : chat;
    int64_t to = reply->moved_from != 0 ? chat : reply->moved_to;
    char key[CLAW_KEY_BYTES];
    return from < 0 && to < 0 && group_current(claw, from) != to && bot_allows(claw, from) &&
           claw_table_set_number(claw, CLAW_STATE, moved_key(key, from), to) == CLAW_OK;
}

// Makes a call, and leaves the update as it was unless that fails.
static bot_result_t ask_aside(claw_t *claw, const char *method, const char *body, int64_t *members) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    claw_telegram_reply_t update = state->reply;
    bot_result_t result =
        bot_call(claw, &(bot_call_t){.method = method, .body = span_of(body), .cancel = claw_closing});
    *members = state->reply.members;
    // A refusal, as from a group that has removed the bot, would come every time.
    if (result.status == CLAW_OK || result.code == 400 || result.code == 403) {
        state->reply = update;
        result.status = CLAW_OK;
    }
    return result;
}

static size_t name_size(const char *text) {
    return strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
}

// Reports whether a text starts with an @ and this name, in either case.
static bool starts_with_mention(const char *text, const char *name) {
    size_t size = strlen(name);
    bool same = text[0] == '@' && size > 0 && name_size(text + 1) == size;
    for (size_t i = 0; same && i < size; i++) {
        same = (text[i + 1] | 0x20) == (name[i] | 0x20);
    }
    return same;
}

static bool take_mention(char *text, const char *name) {
    if (starts_with_mention(text, name)) {
        const char *rest = text + 1 + strlen(name);
        rest += strspn(rest, ",: \n");
        if (*rest != '\0') {
            memmove(text, rest, strlen(rest) + 1);
        }
        return true;
    }
    for (const char *at = strchr(text, '@'); at != NULL; at = strchr(at + 1, '@')) {
        if (at > text && name_size(at - 1) == 0 && starts_with_mention(at, name)) {
            return true;
        }
    }
    return false;
}

bot_result_t group_addresses_bot(claw_t *claw, bool *addressed) {
    claw_telegram_state_t *state = &claw_state(claw)->telegram;
    const claw_telegram_reply_t *reply = &state->reply;
    bot_result_t result = {CLAW_OK, 0};
    int64_t members = 0;
    *addressed = reply->media || state->text[0] != '\0';
    if (reply->chat > 0 || !*addressed) {
        return result;
    }
    if (state->name[0] == '\0' && strchr(state->text, '@') != NULL) {
        result = ask_aside(claw, "getMe", "{}", &members);
    }
    if (state->text[0] == '/') {
        const char *end = state->text + 1 + name_size(state->text + 1);
        *addressed = *end != '@' || starts_with_mention(end, state->name);
        return result;
    }
    *addressed =
        take_mention(state->text, state->name) || (reply->quoted_sender == bot_id(claw) && !reply->quotes_topic);
    if (result.status == CLAW_OK && !*addressed) {
        // Someone who is alone with the bot can mean nobody else.
        char body[40];
        text_format(body, sizeof body, "{\"chat_id\":%lld}", (long long)reply->chat);
        result = ask_aside(claw, "getChatMemberCount", body, &members);
        *addressed = members == 2;
    }
    return result;
}
