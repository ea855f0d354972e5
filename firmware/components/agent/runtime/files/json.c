// JSON, read straight out of a file.
#include <string.h>

#include "print.h"
#include "runtime/file.h"

void claw_json_begin(claw_json_t *json, claw_file_t file, claw_extent_t extent) {
    uint32_t end = extent.size > UINT32_MAX - extent.offset ? UINT32_MAX : extent.offset + extent.size;
    *json = (claw_json_t){.file = file, .offset = extent.offset, .end = end, .string = UINT32_MAX};
}

static claw_extent_t with_quotes(claw_extent_t inside) {
    return (claw_extent_t){inside.offset - 1, inside.size + 2};
}

void claw_json_begin_quoted(claw_json_t *json, claw_file_t file, claw_extent_t extent) {
    claw_json_begin(json, file, with_quotes(extent));
    json->quoted = true;
}

uint32_t claw_json_offset(const claw_json_t *json) {
    return json->offset - (uint32_t)json->reader.input.size;
}

static bool feed_from_file(claw_json_t *json) {
    size_t size = json->end - json->offset < sizeof json->buffer ? json->end - json->offset : sizeof json->buffer;
    if (size > 0 && claw_read(json->file, json->offset, json->buffer, &size) != CLAW_OK) {
        return false;
    }
    size_t mark = json->offset == 0 && size >= 3 && memcmp(json->buffer, CLAW_BOM, 3) == 0 ? 3 : 0;
    json->offset += (uint32_t)size;
    json_feed(&json->reader, (span_t){json->buffer + mark, size - mark});
    if (size == 0) {
        json_finish(&json->reader);
    }
    return true;
}

static json_token_t next_from_file(claw_json_t *json) {
    for (;;) {
        span_t input = json->reader.input;
        const char *quote = json->string == 0 && input.size > 0 ? memchr(input.bytes, '"', input.size) : NULL;
        if (quote != NULL) {
            json->string = claw_json_offset(json) + (uint32_t)(quote - input.bytes) + 1;
        }
        json_token_t token = json_next(&json->reader);
        if (token.kind != JSON_MORE) {
            return token;
        }
        if (!feed_from_file(json)) {
            return (json_token_t){.kind = JSON_ERROR};
        }
    }
}

json_token_t claw_json_next(claw_json_t *json) {
    if (!json->quoted) {
        return next_from_file(json);
    }
    for (;;) {
        json_token_t token = json_next(&json->inner);
        if (token.kind != JSON_MORE) {
            return token;
        }
        json_token_t piece = next_from_file(json);
        if (piece.kind != JSON_STRING) {
            return (json_token_t){.kind = JSON_ERROR};
        }
        json_feed(&json->inner, piece.text);
        if (!piece.partial) {
            json_finish(&json->inner);
        }
    }
}

bool claw_json_text(claw_json_t *json, json_token_t first, sink_t sink) {
    json_token_t token = first;
    for (; token.kind != JSON_ERROR; token = claw_json_next(json)) {
        sink_put(sink, token.text);
        if (!token.partial) {
            return true;
        }
    }
    return false;
}

bool claw_json_skip(claw_json_t *json, json_token_t first) {
    int depth = 0;
    for (json_token_t token = first; token.kind != JSON_ERROR; token = claw_json_next(json)) {
        depth += (token.kind == JSON_OBJECT || token.kind == JSON_ARRAY) - (token.kind == JSON_CLOSE);
        if (depth <= 0 && !token.partial) {
            return true;
        }
    }
    return false;
}

// Keeps a token's text if it is short, and measures it in any case.
static bool read_short(claw_json_t *json, json_token_t token, char *out, size_t capacity, uint32_t *size) {
    *size = 0;
    for (; token.kind != JSON_ERROR; token = claw_json_next(json)) {
        if (token.text.size > 0 && *size + token.text.size < capacity) {
            memcpy(out + *size, token.text.bytes, token.text.size);
        }
        *size += (uint32_t)token.text.size;
        if (!token.partial) {
            out[*size < capacity ? *size : 0] = '\0';
            return true;
        }
    }
    return false;
}

json_kind_t claw_json_member(claw_json_t *json, claw_member_t *member) {
    *member = (claw_member_t){0};
    json_token_t token = claw_json_next(json);
    if (token.kind != JSON_KEY || !read_short(json, token, member->key, sizeof member->key, &member->size)) {
        return token.kind == JSON_CLOSE ? JSON_CLOSE : JSON_ERROR;
    }
    json->string = 0;
    token = claw_json_next(json);
    member->kind = token.kind;
    if (token.kind == JSON_TRUE || token.kind == JSON_FALSE) {
        token.text = span_of(token.kind == JSON_TRUE ? "true" : "false");
    }
    bool nested = token.kind == JSON_OBJECT || token.kind == JSON_ARRAY;
    bool read = nested ? claw_json_skip(json, token)
                       : read_short(json, token, member->word, sizeof member->word, &member->size);
    if (read && member->kind == JSON_STRING) {
        member->string = (claw_extent_t){json->string, claw_json_offset(json) - 1 - json->string};
    }
    return read ? JSON_KEY : JSON_ERROR;
}

claw_status_t claw_unescape(claw_file_t file, claw_extent_t extent, sink_t sink) {
    if (extent.size == 0) {
        return CLAW_OK;
    }
    claw_json_t json;
    claw_json_begin(&json, file, with_quotes(extent));
    return claw_json_text(&json, claw_json_next(&json), sink) ? CLAW_OK : CLAW_FAILED;
}
