// Servers that do not know a model's template leave its thinking in the text, between tags. Only tags that come before
// any answer count, so that an answer can speak of them.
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
        *tags = (claw_think_tags_t){.state = TAGS_AFTER};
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
                *tags = (claw_think_tags_t){.state = TAGS_INSIDE, .tag = (uint8_t)i};
            }
            return true;
        }
    }
    return false;
}

void claw_think_tags_take(claw_reply_t *reply, span_t text) {
    claw_think_tags_t *tags = &reply->tags;
    size_t at = 0;
    while (at < text.size && tags->state != TAGS_ANSWER) {
        if (tags->state == TAGS_INSIDE) {
            seek_closing_tag(tags, text.bytes[at++]);
        } else if (seek_opening_tag(tags, text.bytes[at])) {
            at++;
        } else {
            claw_think_tags_release(reply);
        }
    }
    claw_spool_write(&reply->bytes, text.bytes + at, text.size - at);
}
