// Follows a dialect's routes through one JSON document, and keeps the values that they lead to.
#include <string.h>

#include "dialect.h"
#include "spool.h"

// Every provider's errors fit these. An array at the top is a list of documents.
static const claw_route_t shared_routes[] = {
    {CLAW_NODE_ROOT, "", CLAW_NODE_ROOT, CLAW_SLOT_NONE},
    {CLAW_NODE_ROOT, "error", CLAW_NODE_ERROR, CLAW_SLOT_MESSAGE},
    {CLAW_NODE_ROOT, "message", CLAW_NODE_NONE, CLAW_SLOT_MESSAGE},
    {CLAW_NODE_ROOT, "detail", CLAW_NODE_NONE, CLAW_SLOT_MESSAGE},
    {CLAW_NODE_ERROR, "message", CLAW_NODE_NONE, CLAW_SLOT_MESSAGE},
    {CLAW_NODE_ERROR, "code", CLAW_NODE_NONE, CLAW_SLOT_ERROR_CODE},
    {CLAW_NODE_ERROR, "type", CLAW_NODE_NONE, CLAW_SLOT_ERROR_TYPE},
    {CLAW_NODE_ERROR, "status", CLAW_NODE_NONE, CLAW_SLOT_ERROR_TYPE},
    {CLAW_NODE_ERROR, "details", CLAW_NODE_DETAILS, CLAW_SLOT_NONE},
    {CLAW_NODE_DETAILS, "", CLAW_NODE_DETAIL, CLAW_SLOT_NONE},
    {CLAW_NODE_DETAIL, "retryDelay", CLAW_NODE_NONE, CLAW_SLOT_RETRY_DELAY},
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
    sink_put(echo->token, token.kind >= JSON_TRUE ? span_of(literals[token.kind]) : token.text);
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

static const claw_route_t *route_among(const claw_route_t *routes, uint8_t parent, const char *key) {
    for (const claw_route_t *route = routes; route->parent != CLAW_NODE_NONE; route++) {
        if (route->parent == parent && route->key[0] == key[0] && strcmp(route->key, key) == 0) {
            return route;
        }
    }
    return NULL;
}

static const claw_route_t *route_to(const claw_reply_t *reply, const char *key) {
    uint8_t parent = reply->document.nodes[reply->document.depth - 1];
    const claw_route_t *route = route_among(reply->dialect->routes, parent, key);
    return route != NULL || parent >= CLAW_NODE_OWN ? route : route_among(shared_routes, parent, key);
}

static void take_key(claw_reply_t *reply, json_token_t token) {
    claw_document_t *document = &reply->document;
    if (token.text.size >= sizeof document->key - document->key_size) {
        document->key_size = sizeof document->key;
    } else {
        memcpy(document->key + document->key_size, token.text.bytes, token.text.size);
        document->key_size = (uint8_t)(document->key_size + token.text.size);
        document->key[document->key_size] = '\0';
    }
    if (!token.partial) {
        // A key that is empty, too long or has a zero byte must not pass for another.
        bool sound = document->key_size > 0 && strlen(document->key) == document->key_size;
        document->route = sound ? route_to(reply, document->key) : NULL;
        document->key_size = 0;
    }
}

// Inside an array no key comes to choose the next value's route.
static void expect_element(claw_reply_t *reply) {
    claw_document_t *document = &reply->document;
    document->route = document->reader.objects & 1 ? NULL : route_to(reply, "");
}

static void close_node(claw_reply_t *reply, uint8_t node) {
    if (node == CLAW_NODE_ERROR) {
        reply->failed = true;
    } else if (node != CLAW_NODE_NONE) {
        reply->dialect->close(reply, node);
    }
}

static void open_value(claw_reply_t *reply, json_token_t token) {
    claw_document_t *document = &reply->document;
    const claw_route_t *route = document->route;
    if (route != NULL && route->node != CLAW_NODE_NONE && document->depth < CLAW_ROUTE_DEPTH) {
        document->nodes[document->depth++] = route->node;
        reply->recognised |= route->node == reply->dialect->proof;
        expect_element(reply);
        return;
    }
    document->inner = 1;
    document->echoing = route != NULL && route->slot == CLAW_SLOT_ARGUMENTS;
    if (document->echoing) {
        reply->held[CLAW_SLOT_ARGUMENTS].offset = claw_spool_size(&reply->bytes);
        document->echo = (claw_echo_t){.writer.sink = {claw_spool_write, &reply->bytes}};
        claw_echo(&document->echo, token);
    }
}

static void close_value(claw_reply_t *reply) {
    claw_document_t *document = &reply->document;
    close_node(reply, document->nodes[--document->depth]);
    if (document->depth > 0) {
        expect_element(reply);
    } else {
        document->open = false;
        reply->any_document = true;
    }
}

static void take_inner(claw_reply_t *reply, json_token_t token) {
    claw_document_t *document = &reply->document;
    if (token.kind == JSON_OBJECT || token.kind == JSON_ARRAY) {
        document->inner++;
    } else if (token.kind == JSON_CLOSE) {
        document->inner--;
    }
    if (document->echoing) {
        claw_echo(&document->echo, token);
        reply->held[CLAW_SLOT_ARGUMENTS].size = (uint32_t)document->echo.writer.size;
    }
}

static void keep_piece(claw_reply_t *reply, claw_slot_t slot, span_t piece, bool first) {
    if (slot < CLAW_SLOT_ID) {
        if (first) {
            reply->held[slot] = (claw_extent_t){claw_spool_size(&reply->bytes), 0};
        }
        claw_spool_write(&reply->bytes, piece.bytes, piece.size);
        reply->held[slot].size += (uint32_t)piece.size;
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
static void take_scalar(claw_reply_t *reply, json_token_t token) {
    claw_document_t *document = &reply->document;
    const claw_route_t *route = document->route;
    if (route == NULL || route->slot == CLAW_SLOT_NONE) {
        return;
    }
    span_t piece = token.kind == JSON_TRUE ? span_of("true") : token.text;
    if (piece.size > 0) {
        keep_piece(reply, (claw_slot_t)route->slot, piece, !document->in_value);
        document->in_value = true;
    }
    if (!token.partial && document->in_value) {
        document->in_value = false;
        close_node(reply, route->node);
    }
}

void claw_document_begin(claw_reply_t *reply, uint8_t root) {
    static const claw_route_t roots[] = {
        [CLAW_NODE_ROOT] = {.node = CLAW_NODE_ROOT},
        [CLAW_NODE_ERROR] = {.node = CLAW_NODE_ERROR},
    };
    reply->document = (claw_document_t){.route = &roots[root], .open = true};
}

size_t claw_document_feed(claw_reply_t *reply, span_t bytes) {
    claw_document_t *document = &reply->document;
    json_feed(&document->reader, bytes);
    while (document->open) {
        json_token_t token = json_next(&document->reader);
        if (token.kind == JSON_MORE || token.kind == JSON_ERROR) {
            reply->garbled = token.kind == JSON_ERROR;
            break;
        }
        if (document->inner > 0) {
            take_inner(reply, token);
        } else if (token.kind == JSON_KEY) {
            take_key(reply, token);
        } else if (token.kind == JSON_OBJECT || token.kind == JSON_ARRAY) {
            open_value(reply, token);
        } else if (token.kind == JSON_CLOSE) {
            close_value(reply);
        } else {
            take_scalar(reply, token);
        }
    }
    return bytes.size - document->reader.input.size;
}
