// The parts of a reply. Their pieces arrive mixed, so a list of claims says which run of the spool is whose.
#include <string.h>

#include "dialect.h"
#include "spool.h"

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
    claw_spool_write(&reply->claims, newest, sizeof *newest);
    *newest = claim;
    part->last_claim = listed_claims(reply);
    if (part->slots == 0) {
        part->first_claim = part->last_claim;
    }
    part->slots |= (uint8_t)(1 << slot);
}

void claw_parts_fill(claw_reply_t *reply, claw_reply_part_t *part) {
    if (part == NULL) {
        return;
    }
    for (claw_slot_t slot = CLAW_SLOT_TEXT; slot < CLAW_SLOT_ID; slot++) {
        if (reply->held[slot].size > 0) {
            claim_piece(reply, part, slot, reply->held[slot]);
        }
    }
    if (part->type == CLAW_RECORD_TEXT && reply->held[CLAW_SLOT_TEXT].size > 0) {
        claw_spool_copy(&reply->bytes, reply->held[CLAW_SLOT_TEXT], reply->text);
        reply->spoke = true;
    }
    for (claw_slot_t slot = CLAW_SLOT_ID; slot <= CLAW_SLOT_FORMAT; slot++) {
        const char *word = claw_reply_word(reply, slot);
        if (word[0] != '\0' && !claw_parts_has(part, slot)) {
            claw_extent_t extent = {claw_spool_size(&reply->bytes), (uint32_t)strlen(word)};
            claw_spool_write(&reply->bytes, word, extent.size);
            claim_piece(reply, part, slot, extent);
        }
    }
}

void claw_parts_clear(claw_reply_t *reply) {
    memset(reply->held, 0, sizeof reply->held);
    for (claw_slot_t slot = CLAW_SLOT_ID; slot <= CLAW_SLOT_EVENT; slot++) {
        claw_reply_word(reply, slot)[0] = '\0';
    }
}

void claw_parts_gather(claw_reply_t *reply, const claw_reply_part_t *part, claw_slot_t slot, sink_t sink) {
    if (!claw_parts_has(part, slot)) {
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
