// What the layers of the reply parser offer each other.
#pragma once

#include "claw/record.h"
#include "reply.h"

// The nodes of json_path.h that all providers share. Each dialect numbers its own from CLAW_NODE_OWN.
enum { CLAW_NODE_ERROR = JSON_FIRST_NODE, CLAW_NODE_DETAILS, CLAW_NODE_DETAIL, CLAW_NODE_OWN };

struct claw_dialect {
    const json_route_t *routes; // ends with one that has no parent
    uint8_t proof;              // a node that only this dialect has
    uint8_t tagged_text;        // the node of a text that may start with thinking in tags, if there is one
    bool has_end_marker;
    // Follows the value of each node, unless that is null.
    void (*close)(claw_reply_t *reply, uint8_t node);
    // Returns the part that a long value belongs to, or NULL if the members before it do not tell.
    claw_reply_part_t *(*owner)(claw_reply_t *reply, const json_route_t *route);
};

// lines.c
void claw_lines_finish(claw_reply_t *reply);

// document.c
void claw_document_begin(claw_reply_t *reply, uint8_t root);
size_t claw_document_feed(claw_reply_t *reply, span_t bytes); // takes bytes up to the document's end
void claw_echo(claw_echo_t *echo, json_token_t token);

// think_tags.c
void claw_think_tags_take(claw_reply_t *reply, span_t text); // spools all that is sure to be answer
void claw_think_tags_release(claw_reply_t *reply);           // spools what was held back
void claw_think_tags_settle(claw_reply_t *reply);            // the thinking has come in another way

// records.c
// Reports whether a part's record can still take a piece of this member.
bool claw_records_take(const claw_reply_t *reply, const claw_reply_part_t *part, claw_slot_t slot);
// Reports whether a call's arguments are a whole object.
bool claw_records_check_call(claw_reply_t *reply, const claw_reply_part_t *part, bool may_be_blank);
// Writes every piece that has been claimed, once the first has said that it can.
bool claw_records_can_advance(claw_reply_t *reply);
void claw_records_advance(claw_reply_t *reply);

// parts.c. A part is NULL once the reply is crowded, and these all accept that.
claw_reply_part_t *claw_parts_add(claw_reply_t *reply, claw_record_type_t type, int32_t index);
// Returns the newest part with this type and index, or NULL.
claw_reply_part_t *claw_parts_find(claw_reply_t *reply, claw_record_type_t type, int32_t index);
// Returns the newest part if it has this type and no signature, or else a new one.
claw_reply_part_t *claw_parts_continue(claw_reply_t *reply, claw_record_type_t type);
bool claw_parts_has(const claw_reply_part_t *part, claw_slot_t slot);
bool claw_parts_have_call(const claw_reply_t *reply);

// Moves what the slots hold into a part, and passes a text part's text on. Pieces add up, but a part keeps its first
// id, name and format.
void claw_parts_fill(claw_reply_t *reply, claw_reply_part_t *part);
// Empties the slots that last for one object.
void claw_parts_clear(claw_reply_t *reply);
// Comes before so many bytes are added to a route's value. If the spool's RAM is full, it empties that into records.
void claw_parts_make_room(claw_reply_t *reply, const json_route_t *route, size_t size);
// These end the holding back of the text.
void claw_parts_show_held(claw_reply_t *reply);
void claw_parts_drop_text(claw_reply_t *reply);
// Sends the pieces of a part's member to a sink, but for those that are in its record.
void claw_parts_gather(claw_reply_t *reply, const claw_reply_part_t *part, claw_slot_t slot, sink_t sink);
