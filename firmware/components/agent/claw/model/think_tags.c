// Servers that do not know a model's template leave its thinking in the text, between tags. Only tags that come before
// any answer count, so that an answer can speak of them. Some templates write the opening tag for the model: a closing
// tag that starts a line, with no opening tag anywhere before it, ends such thinking.
#include <string.h>

#include "dialect.h"
#include "spool.h"

enum { TAGS_BEFORE, TAGS_INSIDE, TAGS_AFTER, TAGS_ANSWER };

static const struct {
    const char *open, *close;
} think_tags[] = {{"<think>", "</think>"}, {"<thinking>", "</thinking>"}, {"<thought>", "</thought>"}};

void claw_think_tags_release(claw_reply_t *reply) {
    claw_think_tags_t *tags = &reply->tags;
    if (tags->state != TAGS_INSIDE) {
        claw_spool_write(&reply->bytes, tags->held, tags->size);
    }
    tags->size = 0;
    tags->state = TAGS_ANSWER;
}

static void seek_closing_tag(claw_think_tags_t *tags, char byte) {
    const char *close = think_tags[tags->tag].close;
    tags->size = byte == close[tags->size] ? (uint8_t)(tags->size + 1) : byte == '<';
    if (close[tags->size] == '\0') {
        tags->state = TAGS_AFTER;
        tags->size = 0;
    }
}

// Returns false if the byte shows that the answer has begun. It is then not taken.
static bool seek_opening_tag(claw_think_tags_t *tags, char byte) {
    const char *start = memchr(tags->held, '<', tags->size);
    if (tags->size == sizeof tags->held) {
        return false;
    }
    tags->held[tags->size] = byte;
    if (start == NULL && span_trim((span_t){&byte, 1}).size == 0) {
        tags->size = (uint8_t)(tags->size + (tags->state == TAGS_BEFORE));
        return true;
    }
    start = start != NULL ? start : tags->held + tags->size;
    size_t size = (size_t)(tags->held + tags->size - start) + 1;
    for (size_t i = 0; i < sizeof think_tags / sizeof *think_tags; i++) {
        if (strlen(think_tags[i].open) >= size && memcmp(think_tags[i].open, start, size) == 0) {
            tags->size++;
            if (byte == '>') {
                tags->state = TAGS_INSIDE;
                tags->tag = (uint8_t)i;
                tags->size = 0;
            }
            return true;
        }
    }
    return false;
}

void claw_think_tags_settle(claw_reply_t *reply) {
    claw_parts_show_held(reply);
    reply->tags.settled = true;
}

// Returns how many bytes of the text that took, or zero if the tag is still to be found or no longer sought.
static size_t seek_unopened_tag(claw_reply_t *reply, span_t text) {
    static const char opening[] = "<think>";
    static const char closing[] = "\n</think>";
    claw_think_tags_t *tags = &reply->tags;
    if (tags->opening == 0 && tags->closing < 2 && text.size > 0 && memchr(text.bytes, '<', text.size) == NULL) {
        tags->closing = text.bytes[text.size - 1] == '\n';
        return 0;
    }
    for (size_t at = 0; at < text.size && !tags->settled; at++) {
        char byte = text.bytes[at];
        tags->opening = byte == opening[tags->opening] ? (uint8_t)(tags->opening + 1) : byte == '<';
        tags->closing = byte == closing[tags->closing] ? (uint8_t)(tags->closing + 1) : byte == '\n';
        if (closing[tags->closing] == '\0') {
            tags->unopened = tags->settled = true;
            return at + 1;
        }
        if (opening[tags->opening] == '\0') {
            claw_think_tags_settle(reply);
        }
    }
    return 0;
}

// Returns the text from where the answer has begun.
static span_t skip_thinking(claw_reply_t *reply, span_t text) {
    claw_think_tags_t *tags = &reply->tags;
    size_t at = 0;
    while (at < text.size && tags->state != TAGS_ANSWER) {
        if (tags->state == TAGS_INSIDE) {
            claw_think_tags_settle(reply);
            seek_closing_tag(tags, text.bytes[at++]);
        } else if (seek_opening_tag(tags, text.bytes[at])) {
            at++;
        } else {
            if (!tags->settled) {
                seek_unopened_tag(reply, span_of("\n")); // The text starts a line.
                seek_unopened_tag(reply, (span_t){tags->held, tags->size});
            }
            claw_think_tags_release(reply);
        }
    }
    return (span_t){text.bytes + at, text.size - at};
}

void claw_think_tags_take(claw_reply_t *reply, span_t text) {
    text = skip_thinking(reply, text);
    size_t thinking = reply->tags.settled ? 0 : seek_unopened_tag(reply, text);
    // What has been shown stays, so that the conversation is what the person saw.
    if (thinking > 0 && reply->tags.holds) {
        claw_parts_drop_text(reply);
        reply->tags.state = TAGS_AFTER;
        text = skip_thinking(reply, (span_t){text.bytes + thinking, text.size - thinking});
    }
    claw_spool_write(&reply->bytes, text.bytes, text.size);
}
