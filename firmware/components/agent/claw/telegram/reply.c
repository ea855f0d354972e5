// Reading the Bot API's replies as they arrive, whatever their size.
#include <string.h>

#include "bot.h"

// A quoted message has the same keys further down, where they have routes of their own or none.
enum {
    IN_PARAMETERS = JSON_FIRST_NODE,
    IN_RESULT,
    IN_UPDATE,
    IN_MESSAGE,
    IN_PRESS,
    IN_PRESSED,
    IN_CHAT,
    IN_SENDER,
    IN_QUOTED,
    IN_QUOTED_SENDER
};
enum {
    TO_NONE,
    TO_OK,
    TO_DESCRIPTION,
    TO_RETRY,
    TO_SENT,
    TO_NAME,
    TO_MEMBERS,
    TO_UPDATE,
    TO_CHAT,
    TO_SENDER,
    TO_THREAD,
    TO_IN_TOPIC,
    TO_QUOTED_SENDER,
    TO_QUOTES_TOPIC,
    TO_MOVED_FROM,
    TO_MOVED_TO,
    TO_MEDIA,
    TO_TEXT,
    TO_PRESS,
    TO_DATA
};

static const json_route_t reply_routes[] = {
    {JSON_ROOT, "ok", JSON_NO_NODE, TO_OK},
    {JSON_ROOT, "description", JSON_NO_NODE, TO_DESCRIPTION},
    {JSON_ROOT, "parameters", IN_PARAMETERS, TO_NONE},
    {JSON_ROOT, "result", IN_RESULT, TO_MEMBERS},
    {IN_PARAMETERS, "retry_after", JSON_NO_NODE, TO_RETRY},
    {IN_PARAMETERS, "migrate_to_chat_id", JSON_NO_NODE, TO_MOVED_TO},
    {IN_RESULT, "username", JSON_NO_NODE, TO_NAME},
    {IN_RESULT, "message_id", JSON_NO_NODE, TO_SENT},
    {IN_RESULT, "", IN_UPDATE, TO_NONE},
    {IN_UPDATE, "update_id", JSON_NO_NODE, TO_UPDATE},
    {IN_UPDATE, "message", IN_MESSAGE, TO_NONE},
    {IN_UPDATE, "callback_query", IN_PRESS, TO_NONE},
    {IN_MESSAGE, "chat", IN_CHAT, TO_NONE},
    {IN_MESSAGE, "from", IN_SENDER, TO_NONE},
    {IN_MESSAGE, "text", JSON_NO_NODE, TO_TEXT},
    {IN_MESSAGE, "caption", JSON_NO_NODE, TO_TEXT},
    {IN_MESSAGE, "message_thread_id", JSON_NO_NODE, TO_THREAD},
    {IN_MESSAGE, "is_topic_message", JSON_NO_NODE, TO_IN_TOPIC},
    {IN_MESSAGE, "migrate_from_chat_id", JSON_NO_NODE, TO_MOVED_FROM},
    {IN_MESSAGE, "migrate_to_chat_id", JSON_NO_NODE, TO_MOVED_TO},
    {IN_MESSAGE, "reply_to_message", IN_QUOTED, TO_NONE},
    // What a person can send besides text. Anything else without text is Telegram's own notice, such as of a join.
    {IN_MESSAGE, "animation", JSON_NO_NODE, TO_MEDIA},
    {IN_MESSAGE, "audio", JSON_NO_NODE, TO_MEDIA},
    {IN_MESSAGE, "contact", JSON_NO_NODE, TO_MEDIA},
    {IN_MESSAGE, "dice", JSON_NO_NODE, TO_MEDIA},
    {IN_MESSAGE, "document", JSON_NO_NODE, TO_MEDIA},
    {IN_MESSAGE, "location", JSON_NO_NODE, TO_MEDIA},
    {IN_MESSAGE, "photo", JSON_NO_NODE, TO_MEDIA},
    {IN_MESSAGE, "poll", JSON_NO_NODE, TO_MEDIA},
    {IN_MESSAGE, "sticker", JSON_NO_NODE, TO_MEDIA},
    {IN_MESSAGE, "story", JSON_NO_NODE, TO_MEDIA},
    {IN_MESSAGE, "video", JSON_NO_NODE, TO_MEDIA},
    {IN_MESSAGE, "video_note", JSON_NO_NODE, TO_MEDIA},
    {IN_MESSAGE, "voice", JSON_NO_NODE, TO_MEDIA},
    {IN_QUOTED, "from", IN_QUOTED_SENDER, TO_NONE},
    {IN_QUOTED, "forum_topic_created", JSON_NO_NODE, TO_QUOTES_TOPIC},
    {IN_QUOTED_SENDER, "id", JSON_NO_NODE, TO_QUOTED_SENDER},
    {IN_PRESS, "id", JSON_NO_NODE, TO_PRESS},
    {IN_PRESS, "data", JSON_NO_NODE, TO_DATA},
    {IN_PRESS, "from", IN_SENDER, TO_NONE},
    {IN_PRESS, "message", IN_PRESSED, TO_NONE},
    {IN_PRESSED, "chat", IN_CHAT, TO_NONE},
    {IN_CHAT, "id", JSON_NO_NODE, TO_CHAT},
    {IN_SENDER, "id", JSON_NO_NODE, TO_SENDER},
    {0},
};

// Returns where a string goes, or a buffer with no bytes.
static text_buffer_t string_slot(claw_telegram_state_t *state, uint8_t slot) {
    switch (slot) {
    case TO_DESCRIPTION:
        return TEXT_BUFFER(state->reply.description);
    case TO_NAME:
        return TEXT_BUFFER(state->name);
    case TO_TEXT:
        return TEXT_BUFFER(state->text);
    case TO_PRESS:
        return TEXT_BUFFER(state->reply.press);
    case TO_DATA:
        return TEXT_BUFFER(state->reply.data);
    default:
        return (text_buffer_t){0};
    }
}

static void take_value(claw_telegram_state_t *state, const json_match_t *match) {
    claw_telegram_parser_t *parser = &state->parser;
    claw_telegram_reply_t *reply = &state->reply;
    int64_t *const numbers[TO_DATA + 1] = {
        [TO_RETRY] = &reply->retry_after,     [TO_SENT] = &reply->sent,
        [TO_UPDATE] = &reply->update,         [TO_CHAT] = &reply->chat,
        [TO_SENDER] = &reply->sender,         [TO_MEMBERS] = &reply->members,
        [TO_THREAD] = &reply->thread,         [TO_QUOTED_SENDER] = &reply->quoted_sender,
        [TO_MOVED_FROM] = &reply->moved_from, [TO_MOVED_TO] = &reply->moved_to};
    uint8_t slot = match->route->slot;
    json_token_t token = match->token;
    reply->media |= slot == TO_MEDIA;
    reply->quotes_topic |= slot == TO_QUOTES_TOPIC;
    if (match->nested || token.kind < JSON_STRING) {
        return;
    }
    if (match->first) {
        parser->value = token.kind == JSON_STRING ? string_slot(state, slot) : TEXT_BUFFER(parser->digits);
    }
    if (parser->value.bytes != NULL) {
        sink_put(text_buffer_sink(&parser->value), token.text);
    }
    reply->ok |= slot == TO_OK && token.kind == JSON_TRUE;
    reply->in_topic |= slot == TO_IN_TOPIC && token.kind == JSON_TRUE;
    reply->too_long |= slot == TO_TEXT && parser->value.cut;
    if (numbers[slot] != NULL && token.kind == JSON_NUMBER && !token.partial) {
        reply->updated |= span_to_number(span_of(parser->digits), numbers[slot]) && slot == TO_UPDATE;
    }
}

// Returns the token that ended the input: JSON_MORE, JSON_DONE or JSON_ERROR.
static json_kind_t take_tokens(claw_telegram_state_t *state) {
    claw_telegram_parser_t *parser = &state->parser;
    json_match_t match;
    while (json_path_next(&parser->path, &match)) {
        // A server may send more than the one update that was asked for. The others come again.
        if (match.route->node == IN_UPDATE && match.first && parser->updates < 2) {
            parser->updates++;
        }
        if (match.route->slot != TO_NONE && (parser->updates < 2 || parser->path.depth == 1)) {
            take_value(state, &match);
        }
    }
    return match.token.kind;
}

void reply_begin(claw_telegram_state_t *state) {
    json_path_begin(&state->parser.path, reply_routes);
    state->parser.updates = 0;
    memset(&state->reply, 0, sizeof state->reply);
}

bool reply_take(claw_telegram_state_t *state, span_t bytes) {
    json_feed(&state->parser.path.reader, bytes);
    return take_tokens(state) != JSON_ERROR;
}

bool reply_end(claw_telegram_state_t *state) {
    json_finish(&state->parser.path.reader);
    return take_tokens(state) == JSON_DONE;
}
