// The parts of a reply. Their pieces arrive mixed, so a list of claims says which run of the spool is whose.
#include <string.h>

#include "dialect.h"
#include "spool.h"

// What an object's words and a released tag can add to the spool.
#define WORDS_BYTES 256

_Static_assert(CLAW_SLOT_FORMAT < 8, "claw_reply_part_t.slots has one bit a slot");

char *claw_reply_word(claw_reply_t *reply, claw_slot_t slot) {
    return reply->words[slot - CLAW_SLOT_ID];
}

int32_t claw_reply_number(claw_reply_t *reply, claw_slot_t slot, int32_t absent) {
    int64_t number = 0;
    bool valid = span_to_number(span_of(claw_reply_word(reply, slot)), &number);
    return valid && number >= 0 && number <= INT32_MAX ? (int32_t)number : absent;
}

claw_reply_part_t *claw_parts_add(claw_reply_t *reply, claw_record_type_t type, int32_t index) {
    if (reply->early != NULL) {
        reply->early->type = (uint8_t)type;
        reply->early->index = index;
        return reply->early;
    }
    if (reply->part_count == CLAW_REPLY_PARTS) {
        reply->crowded = true;
        return NULL;
    }
    claw_reply_part_t *part = &reply->parts[reply->part_count++];
    *part = (claw_reply_part_t){.type = (uint8_t)type, .index = index};
    return part;
}

claw_reply_part_t *claw_parts_find(claw_reply_t *reply, claw_record_type_t type, int32_t index) {
    for (size_t i = reply->part_count; i-- > 0;) {
        if (reply->parts[i].type == type && reply->parts[i].index == index) {
            return &reply->parts[i];
        }
    }
    return NULL;
}

claw_reply_part_t *claw_parts_continue(claw_reply_t *reply, claw_record_type_t type) {
    claw_reply_part_t *newest = reply->part_count > 0 ? &reply->parts[reply->part_count - 1] : NULL;
    bool open = newest != NULL && newest->type == type && !claw_parts_has(newest, CLAW_SLOT_SIGNATURE);
    return open ? newest : claw_parts_add(reply, type, -1);
}

bool claw_parts_has(const claw_reply_part_t *part, claw_slot_t slot) {
    return part != NULL && (part->slots >> slot & 1) != 0;
}

bool claw_parts_have_call(const claw_reply_t *reply) {
    for (size_t i = 0; i < reply->part_count; i++) {
        if (reply->parts[i].type == CLAW_RECORD_CALL) {
            return true;
        }
    }
    return false;
}

static uint32_t listed_claims(const claw_reply_t *reply) {
    return claw_spool_size(&reply->claims) / (uint32_t)sizeof(claw_claim_t);
}

static void claim_piece(claw_reply_t *reply, claw_reply_part_t *part, claw_slot_t slot, claw_extent_t extent) {
    claw_claim_t *newest = &reply->claim;
    claw_claim_t claim = {extent, (uint16_t)(part - reply->parts), (uint16_t)slot};
    if (newest->part == claim.part && newest->slot == claim.slot &&
        newest->extent.offset + newest->extent.size == extent.offset) {
        newest->extent.size += extent.size;
        return;
    }
    reply->tangled = reply->tangled || claim.part < newest->part;
    claw_spool_write(&reply->claims, newest, sizeof *newest);
    *newest = claim;
    part->last_claim = listed_claims(reply);
    if (part->first_claim == 0) {
        part->first_claim = part->last_claim;
    }
    part->slots |= (uint8_t)(1 << slot);
}

static void note_more(void *more, const void *bytes, size_t size) {
    *(bool *)more = *(bool *)more || span_trim((span_t){bytes, size}).size > 0;
}

// Returns the part that takes a slot's value. Where the record is closed to it, text and thinking go on in a new one.
static claw_reply_part_t *claim_held(claw_reply_t *reply, claw_reply_part_t *part, claw_slot_t slot) {
    if (part == NULL || reply->held[slot].size == 0) {
        return part;
    }
    if (!claw_records_take(reply, part, slot)) {
        if (part->type == CLAW_RECORD_CALL) {
            claw_spool_copy(&reply->bytes, reply->held[slot], (sink_t){note_more, &reply->garbled});
            return part;
        }
        uint32_t mark = part->mark;
        reply->early = NULL;
        part = claw_parts_add(reply, (claw_record_type_t)part->type, part->index);
        if (part == NULL) {
            return NULL;
        }
        part->mark = mark;
    }
    claim_piece(reply, part, slot, reply->held[slot]);
    if (part->type == CLAW_RECORD_TEXT && slot == CLAW_SLOT_TEXT && !reply->tags.holds) {
        claw_spool_copy(&reply->bytes, reply->held[slot], reply->text);
        reply->spoke = true;
    }
    return part;
}

void claw_parts_fill(claw_reply_t *reply, claw_reply_part_t *part) {
    part = reply->early != NULL ? reply->early : part;
    for (claw_slot_t slot = CLAW_SLOT_TEXT; slot < CLAW_SLOT_ID; slot++) {
        part = claim_held(reply, part, slot);
    }
    if (part == NULL) {
        return;
    }
    for (claw_slot_t slot = CLAW_SLOT_ID; slot <= CLAW_SLOT_FORMAT; slot++) {
        const char *word = claw_reply_word(reply, slot);
        if (word[0] != '\0' && !claw_parts_has(part, slot) && claw_records_take(reply, part, slot)) {
            claw_extent_t extent = {claw_spool_size(&reply->bytes), (uint32_t)strlen(word)};
            claw_spool_write(&reply->bytes, word, extent.size);
            claim_piece(reply, part, slot, extent);
        }
    }
}

void claw_parts_clear(claw_reply_t *reply) {
    reply->early = NULL;
    memset(reply->held, 0, sizeof reply->held);
    for (claw_slot_t slot = CLAW_SLOT_ID; slot <= CLAW_SLOT_EVENT; slot++) {
        claw_reply_word(reply, slot)[0] = '\0';
    }
}

// Returns the run of the spool from the first value that no part has claimed up to an offset.
static claw_extent_t unclaimed_until(const claw_reply_t *reply, uint32_t end) {
    uint32_t start = end;
    for (claw_slot_t slot = CLAW_SLOT_TEXT; slot < CLAW_SLOT_ID; slot++) {
        start = reply->held[slot].size > 0 && reply->held[slot].offset < start ? reply->held[slot].offset : start;
    }
    return (claw_extent_t){start, end - start};
}

// Gives a value to its part before the object has ended, with the rest of any value that went this way before it.
static bool claim_early(claw_reply_t *reply, const json_route_t *route) {
    claw_reply_part_t *owner = reply->dialect->owner(reply, route);
    claw_reply_part_t *part = reply->early != NULL ? reply->early : owner;
    for (claw_slot_t slot = CLAW_SLOT_TEXT; part != NULL && slot < CLAW_SLOT_ID; slot++) {
        if (slot != route->slot && claw_parts_has(part, slot)) {
            part = claim_held(reply, part, slot);
            reply->held[slot].size = 0;
        }
    }
    reply->early = claim_held(reply, part, (claw_slot_t)route->slot);
    if (reply->early != NULL) {
        reply->held[route->slot] = (claw_extent_t){claw_spool_size(&reply->bytes), 0};
    }
    return reply->early != NULL;
}

static void forget_claims(claw_reply_t *reply, claw_extent_t unclaimed) {
    claw_spool_keep(&reply->bytes, unclaimed);
    claw_spool_keep(&reply->claims, (claw_extent_t){0});
    reply->claim = (claw_claim_t){.part = reply->claim.part};
    for (size_t i = 0; i < reply->part_count; i++) {
        reply->parts[i].first_claim = 0;
    }
    for (claw_slot_t slot = CLAW_SLOT_TEXT; slot < CLAW_SLOT_ID; slot++) {
        claw_extent_t *held = &reply->held[slot];
        held->offset = held->size > 0 ? held->offset - unclaimed.offset : unclaimed.size;
    }
}

void claw_parts_make_room(claw_reply_t *reply, const json_route_t *route, size_t size) {
    claw_spool_t *bytes = &reply->bytes;
    if (bytes->held + size + WORDS_BYTES <= bytes->capacity || reply->tangled || reply->tags.holds ||
        reply->records.json.sink.write == NULL) {
        return;
    }
    claw_extent_t *value = &reply->held[route->slot];
    claw_extent_t unclaimed = unclaimed_until(reply, claw_spool_size(bytes));
    if (value->size > 0 && unclaimed.size + size + WORDS_BYTES > bytes->capacity) {
        uint32_t start = value->offset;
        unclaimed = claim_early(reply, route) ? unclaimed_until(reply, start) : unclaimed;
    }
    if (listed_claims(reply) > 0 && (unclaimed.size == 0 || unclaimed.offset >= bytes->stored)) {
        reply->tangled = reply->tangled || !claw_records_can_advance(reply);
        if (!reply->tangled) {
            claw_records_advance(reply);
            forget_claims(reply, unclaimed);
        }
    }
}

void claw_parts_show_held(claw_reply_t *reply) {
    for (size_t i = 0; reply->tags.holds && i < reply->part_count; i++) {
        if (reply->parts[i].type == CLAW_RECORD_TEXT && reply->parts[i].slots != 0) {
            claw_parts_gather(reply, &reply->parts[i], CLAW_SLOT_TEXT, reply->text);
            reply->spoke = true;
        }
    }
    reply->tags.holds = false;
}

void claw_parts_drop_text(claw_reply_t *reply) {
    for (size_t i = 0; i < reply->part_count; i++) {
        if (reply->parts[i].type == CLAW_RECORD_TEXT) {
            reply->parts[i].slots = 0;
            reply->parts[i].first_claim = 0;
        }
    }
    reply->claim.slot = CLAW_SLOT_NONE; // so that the answer is not joined to it
    reply->held[CLAW_SLOT_TEXT] = (claw_extent_t){claw_spool_size(&reply->bytes), 0};
    reply->tags.holds = false;
}

void claw_parts_gather(claw_reply_t *reply, const claw_reply_part_t *part, claw_slot_t slot, sink_t sink) {
    if (!claw_parts_has(part, slot) || part->first_claim == 0) {
        return;
    }
    for (uint32_t i = part->first_claim; i <= part->last_claim; i++) {
        claw_claim_t claim = reply->claim;
        claw_extent_t place = {i * (uint32_t)sizeof claim, sizeof claim};
        if (i < listed_claims(reply) && !claw_spool_read(&reply->claims, place, &claim)) {
            return;
        }
        if (claim.part == part - reply->parts && claim.slot == slot) {
            claw_spool_copy(&reply->bytes, claim.extent, sink);
        }
    }
}
