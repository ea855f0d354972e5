// Reading the Bot API's replies as they arrive, whatever their size.
#include <string.h>

#include "bot.h"

typedef struct {
    const char *path;
    size_t offset;
    size_t capacity; // of a string; zero for a number
} reply_field_t;

#define NUMBER_AT(path, member) \
    { path, offsetof(claw_telegram_state_t, member), 0 }
#define STRING_AT(path, member) \
    { path, offsetof(claw_telegram_state_t, member), sizeof((claw_telegram_state_t *)0)->member }

static const reply_field_t reply_fields[] = {
    STRING_AT(".description", reply.description),
    NUMBER_AT(".parameters.retry_after", reply.retry_after),
    NUMBER_AT(".result.message_id", reply.sent),
    NUMBER_AT(".result.update_id", reply.update),
    NUMBER_AT(".result.message.chat.id", reply.chat),
    NUMBER_AT(".result.message.from.id", reply.sender),
    STRING_AT(".result.message.text", text),
    STRING_AT(".result.callback_query.id", reply.press),
    STRING_AT(".result.callback_query.data", reply.data),
    NUMBER_AT(".result.callback_query.from.id", reply.sender),
    NUMBER_AT(".result.callback_query.message.chat.id", reply.chat),
};

static bool is_at(const claw_telegram_parser_t *parser, const char *path) {
    return parser->path_size != UINT8_MAX && span_is((span_t){parser->path, parser->path_size}, path);
}

static const reply_field_t *field_here(const claw_telegram_parser_t *parser) {
    // A server may send more than the one update that was asked for. The others come again.
    for (size_t i = 0; parser->updates <= 1 && i < sizeof reply_fields / sizeof reply_fields[0]; i++) {
        if (is_at(parser, reply_fields[i].path)) {
            return &reply_fields[i];
        }
    }
    return NULL;
}

static void extend_path(claw_telegram_parser_t *parser, span_t piece) {
    if (parser->path_size + piece.size > sizeof parser->path) {
        parser->path_size = UINT8_MAX;
    } else if (piece.size > 0) {
        memcpy(parser->path + parser->path_size, piece.bytes, piece.size);
        parser->path_size = (uint8_t)(parser->path_size + piece.size);
    }
}

static void take_value(claw_telegram_state_t *state, json_token_t token) {
    claw_telegram_parser_t *parser = &state->parser;
    const reply_field_t *field = field_here(parser);
    if (field == NULL || (field->capacity > 0) != (token.kind == JSON_STRING)) {
        return;
    }
    char *member = (char *)state + field->offset;
    if (!parser->continuing) {
        parser->value = token.kind == JSON_STRING ? text_buffer(member, field->capacity)
                                                  : text_buffer(parser->digits, sizeof parser->digits);
    }
    sink_put(text_buffer_sink(&parser->value), token.text);
    int64_t number = 0;
    if (member == state->text) {
        state->reply.too_long = parser->value.cut;
    } else if (token.kind == JSON_NUMBER && !token.partial && span_to_number(span_of(parser->digits), &number)) {
        memcpy(member, &number, sizeof number);
        state->reply.updated = state->reply.updated || is_at(parser, ".result.update_id");
    }
}

static void take_token(claw_telegram_state_t *state, json_token_t token) {
    claw_telegram_parser_t *parser = &state->parser;
    if (token.kind == JSON_OBJECT || token.kind == JSON_ARRAY) {
        if (parser->depth == 2 && is_at(parser, ".result") && parser->updates < 2) {
            parser->updates++;
        }
        parser->ends[++parser->depth] = parser->path_size;
    } else if (token.kind == JSON_CLOSE) {
        parser->path_size = parser->ends[parser->depth--];
    } else if (token.kind == JSON_KEY) {
        if (!parser->continuing) {
            parser->path_size = parser->ends[parser->depth];
            extend_path(parser, span_of("."));
        }
        extend_path(parser, token.text);
    } else if (token.kind == JSON_TRUE && is_at(parser, ".ok")) {
        state->reply.ok = true;
    } else if (token.kind == JSON_STRING || token.kind == JSON_NUMBER) {
        take_value(state, token);
    }
    parser->continuing = token.partial;
}

// Returns the token that ended the input: JSON_MORE, JSON_DONE or JSON_ERROR.
static json_kind_t take_tokens(claw_telegram_state_t *state) {
    for (;;) {
        json_token_t token = json_next(&state->parser.reader);
        if (token.kind == JSON_MORE || token.kind == JSON_DONE || token.kind == JSON_ERROR) {
            return token.kind;
        }
        take_token(state, token);
    }
}

void reply_begin(claw_telegram_state_t *state) {
    memset(&state->parser, 0, sizeof state->parser);
    memset(&state->reply, 0, sizeof state->reply);
    state->text[0] = '\0';
}

bool reply_take(void *state, span_t bytes) {
    json_feed(&((claw_telegram_state_t *)state)->parser.reader, bytes);
    return take_tokens(state) != JSON_ERROR;
}

bool reply_end(claw_telegram_state_t *state) {
    json_finish(&state->parser.reader);
    return take_tokens(state) == JSON_DONE;
}
