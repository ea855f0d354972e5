// The framing of server-sent events, and of what servers send in their place: an "error:" line, or bare JSON.
#include <string.h>

#include "dialect.h"
#include "spool.h"

enum {
    LINE_START,
    LINE_FIELD,
    LINE_VALUE, // before the first byte of a value that may be JSON
    LINE_JSON,
    LINE_EVENT_NAME,
    LINE_PLAIN_VALUE,
    LINE_IGNORED,
    LINE_BARE_JSON, // which may span lines
};

static bool line_word_is(const claw_lines_t *lines, const char *word) {
    return span_is((span_t){lines->word, lines->size}, word);
}

// A word that fills the buffer matches nothing, because every word that is looked for is shorter.
static void add_to_line_word(claw_lines_t *lines, char byte) {
    if (byte != ' ' && lines->size < sizeof lines->word) {
        lines->word[lines->size++] = byte;
    }
}

static void end_field_name(claw_reply_t *reply) {
    claw_lines_t *lines = &reply->lines;
    if (line_word_is(lines, "data")) {
        lines->root = JSON_ROOT;
        lines->state = reply->document.open ? LINE_JSON : LINE_VALUE;
    } else if (line_word_is(lines, "error")) {
        reply->failed = true;
        lines->root = CLAW_NODE_ERROR;
        lines->state = LINE_VALUE;
    } else {
        lines->state = line_word_is(lines, "event") ? LINE_EVENT_NAME : LINE_IGNORED;
    }
    lines->size = 0;
}

static void end_line(claw_reply_t *reply) {
    claw_lines_t *lines = &reply->lines;
    if (lines->state == LINE_START && reply->document.open) {
        reply->garbled = true; // The event is over, and its document is not.
    } else if (lines->state == LINE_JSON) {
        claw_document_feed(reply, span_of("\n"));
    } else if (lines->state == LINE_EVENT_NAME && line_word_is(lines, "error")) {
        reply->failed = true;
    } else if (lines->state == LINE_PLAIN_VALUE && line_word_is(lines, "[DONE]")) {
        reply->ended = true;
    }
    lines->state = LINE_START;
    lines->size = 0;
}

// Returns false if the byte starts a document, and so has not been used.
static bool take_line_byte(claw_reply_t *reply, char byte) {
    claw_lines_t *lines = &reply->lines;
    if (lines->state == LINE_START) {
        if ((byte == '{' || byte == '[') && !reply->document.open) {
            claw_document_begin(reply, JSON_ROOT);
            lines->state = LINE_BARE_JSON;
            return false;
        }
        if (byte == ' ' || byte == '\xEF' || byte == '\xBB' ||
            byte == '\xBF') { // The last three are a byte order mark.
            return true;
        }
        lines->state = LINE_FIELD;
    } else if (lines->state == LINE_VALUE && byte == '{') {
        claw_document_begin(reply, lines->root);
        lines->state = LINE_JSON;
        return false;
    } else if (lines->state == LINE_VALUE && byte != ' ' && byte != '\t') {
        lines->state = LINE_PLAIN_VALUE;
    }
    if (lines->state == LINE_FIELD && byte == ':') {
        end_field_name(reply);
    } else if (lines->state != LINE_VALUE) {
        add_to_line_word(lines, byte);
    }
    return true;
}

static span_t rest_of_line(span_t bytes) {
    const char *end = memchr(bytes.bytes, '\n', bytes.size);
    bytes.size = end == NULL ? bytes.size : (size_t)(end - bytes.bytes);
    end = memchr(bytes.bytes, '\r', bytes.size);
    bytes.size = end == NULL ? bytes.size : (size_t)(end - bytes.bytes);
    return bytes;
}

static size_t take_json(claw_reply_t *reply, span_t bytes) {
    claw_lines_t *lines = &reply->lines;
    bool bare = lines->state == LINE_BARE_JSON;
    size_t used = claw_document_feed(reply, bare ? bytes : rest_of_line(bytes));
    if (!reply->document.open) {
        lines->state = LINE_VALUE;
        // A server that does not stream sends one whole document and no end marker.
        reply->ended |= bare && reply->dialect->has_end_marker && claw_reply_word(reply, CLAW_SLOT_STOP)[0] != '\0';
        reply->ended |= reply->ending;
    }
    return used;
}

// Returns the number of bytes used, which may be none if the state has changed.
static size_t step_lines(claw_reply_t *reply, span_t bytes) {
    claw_lines_t *lines = &reply->lines;
    char byte = bytes.bytes[0];
    bool ends_crlf = lines->after_cr && byte == '\n';
    lines->after_cr = byte == '\r';
    if (lines->state == LINE_BARE_JSON) {
        return take_json(reply, bytes);
    }
    if (byte == '\r' || byte == '\n') {
        if (!ends_crlf) {
            end_line(reply);
        }
        return 1;
    }
    if (lines->state == LINE_JSON) {
        return take_json(reply, bytes);
    }
    if (lines->state == LINE_IGNORED) {
        return rest_of_line(bytes).size;
    }
    return take_line_byte(reply, byte) ? 1 : 0;
}

static bool wants_more(const claw_reply_t *reply) {
    return !reply->ended && !reply->garbled && !reply->crowded && claw_reply_storage(reply) == CLAW_OK;
}

bool claw_reply_feed(claw_reply_t *reply, span_t bytes) {
    for (size_t at = 0; at < bytes.size && wants_more(reply);) {
        at += step_lines(reply, (span_t){bytes.bytes + at, bytes.size - at});
    }
    return wants_more(reply);
}

void claw_lines_finish(claw_reply_t *reply) {
    if (!reply->document.open) {
        end_line(reply);
    }
}
