// Follows a dialect's routes through one JSON document, and keeps the values that they lead to.
#include <string.h>

#include "dialect.h"
#include "spool.h"

// Every provider's errors fit these. An array at the top is a list of documents.
static const json_route_t shared_routes[] = {
    {JSON_ROOT, "", JSON_ROOT, CLAW_SLOT_NONE},
    {JSON_ROOT, "error", CLAW_NODE_ERROR, CLAW_SLOT_MESSAGE},
    {JSON_ROOT, "message", JSON_NO_NODE, CLAW_SLOT_MESSAGE},
    {JSON_ROOT, "detail", JSON_NO_NODE, CLAW_SLOT_MESSAGE},
    {CLAW_NODE_ERROR, "message", JSON_NO_NODE, CLAW_SLOT_MESSAGE},
    {CLAW_NODE_ERROR, "code", JSON_NO_NODE, CLAW_SLOT_ERROR_CODE},
    {CLAW_NODE_ERROR, "type", JSON_NO_NODE, CLAW_SLOT_ERROR_TYPE},
    {CLAW_NODE_ERROR, "status", JSON_NO_NODE, CLAW_SLOT_ERROR_TYPE},
    {CLAW_NODE_ERROR, "details", CLAW_NODE_DETAILS, CLAW_SLOT_NONE},
    {CLAW_NODE_DETAILS, "", CLAW_NODE_DETAIL, CLAW_SLOT_NONE},
    {CLAW_NODE_DETAIL, "retryDelay", JSON_NO_NODE, CLAW_SLOT_RETRY_DELAY},
    {0},
};

void claw_echo(claw_echo_t *echo, json_token_t token) {
    static const char *const literals[] = {[JSON_TRUE] = "true", [JSON_FALSE] = "false", [JSON_NULL] = "null"};
    json_writer_t *writer = &echo->writer;
    if (token.kind == JSON_OBJECT || token.kind == JSON_ARRAY) {
        echo->objects = echo->objects << 1 | (token.kind == JSON_OBJECT);
        (token.kind == JSON_OBJECT ? json_begin_object : json_begin_array)(writer, NULL);
        return;
    }
    if (token.kind == JSON_CLOSE) {
        (echo->objects & 1 ? json_end_object : json_end_array)(writer);
        echo->objects >>= 1;
        return;
    }
    bool quoted = token.kind == JSON_KEY || token.kind == JSON_STRING;
    if (echo->token.write == NULL) {
        echo->token = (quoted ? json_begin_string : json_begin_raw)(writer, NULL);
    }
    if (token.escaped) {
        json_put_escaped(writer, token.text);
    } else {
        sink_put(echo->token, token.kind >= JSON_TRUE ? span_of(literals[token.kind]) : token.text);
    }
    if (token.partial) {
        return;
    }
    echo->token.write = NULL;
    if (quoted) {
        json_end_string(writer);
    }
    if (token.kind == JSON_KEY) {
        // No comma belongs on either side of the colon.
        writer->after_value = false;
        sink_put(json_begin_raw(writer, NULL), span_of(":"));
        writer->after_value = false;
    }
}

static void close_node(claw_reply_t *reply, uint8_t node) {
    if (node == CLAW_NODE_ERROR) {
        reply->failed = true;
    } else if (node != JSON_NO_NODE) {
        reply->dialect->close(reply, node);
    }
}

// A call's arguments that come as an object are turned back into text.
static void take_nested(claw_reply_t *reply, const json_match_t *match) {
    claw_echo_t *echo = &reply->document.echo;
    claw_extent_t *held = &reply->held[CLAW_SLOT_ARGUMENTS];
    if (match->route->slot != CLAW_SLOT_ARGUMENTS) {
        return;
    }
    if (match->first) {
        *held = (claw_extent_t){claw_spool_size(&reply->bytes), 0};
        *echo = (claw_echo_t){.writer.sink = {claw_spool_write, &reply->bytes}};
    }
    json_path_t *path = &reply->document.path;
    path->reader.keeps_escapes = path->reader.depth > path->depth;
    claw_parts_make_room(reply, match->route, match->token.text.size);
    claw_echo(echo, match->token);
    held->size = claw_spool_size(&reply->bytes) - held->offset;
}

static void keep_piece(claw_reply_t *reply, const json_route_t *route, span_t piece, bool first) {
    claw_slot_t slot = (claw_slot_t)route->slot;
    if (slot < CLAW_SLOT_ID) {
        if (first) {
            reply->held[slot] = (claw_extent_t){claw_spool_size(&reply->bytes), 0};
        }
        claw_parts_make_room(reply, route, piece.size);
        if (route->node != JSON_NO_NODE && route->node == reply->dialect->tagged_text) {
            claw_think_tags_take(reply, piece);
        } else {
            claw_spool_write(&reply->bytes, piece.bytes, piece.size);
        }
        reply->held[slot].size = claw_spool_size(&reply->bytes) - reply->held[slot].offset;
        return;
    }
    if (first) {
        reply->document.word = slot == CLAW_SLOT_MESSAGE
                                   ? text_buffer(reply->message, sizeof reply->message)
                                   : text_buffer(claw_reply_word(reply, slot), sizeof reply->words[0]);
    }
    sink_put(text_buffer_sink(&reply->document.word), piece);
}

// Null, false and an empty string all count as absent.
static void take_scalar(claw_reply_t *reply, const json_match_t *match) {
    claw_document_t *document = &reply->document;
    const json_route_t *route = match->route;
    if (route->slot == CLAW_SLOT_NONE) {
        return;
    }
    span_t piece = match->token.kind == JSON_TRUE ? span_of("true") : match->token.text;
    if (piece.size > 0) {
        keep_piece(reply, route, piece, !document->in_value);
        document->in_value = true;
    }
    if (!match->token.partial && document->in_value) {
        document->in_value = false;
        close_node(reply, route->node);
    }
}

void claw_document_begin(claw_reply_t *reply, uint8_t root) {
    static const json_route_t error_root = {.node = CLAW_NODE_ERROR};
    claw_document_t *document = &reply->document;
    json_path_begin(&document->path, reply->dialect->routes);
    document->path.more_routes = shared_routes;
    document->path.route = root == CLAW_NODE_ERROR ? &error_root : document->path.route;
    document->in_value = false;
    document->open = true;
}

size_t claw_document_feed(claw_reply_t *reply, span_t bytes) {
    claw_document_t *document = &reply->document;
    json_match_t match = {0};
    json_feed(&document->path.reader, bytes);
    while (document->open && json_path_next(&document->path, &match)) {
        if (match.nested) {
            take_nested(reply, &match);
        } else if (match.token.kind == JSON_OBJECT || match.token.kind == JSON_ARRAY) {
            reply->recognised |= match.route->node == reply->dialect->proof;
        } else if (match.token.kind == JSON_CLOSE) {
            close_node(reply, match.route->node);
            document->open = document->path.depth > 0;
            reply->any_document |= !document->open;
        } else {
            take_scalar(reply, &match);
        }
    }
    reply->garbled |= match.token.kind == JSON_ERROR;
    return bytes.size - document->path.reader.input.size;
}
