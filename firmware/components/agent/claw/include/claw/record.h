// A transcript is JSON Lines that belong to no provider. Each line is a flat object, a record:
//
//   {"type":"claw","version":1}                                       the first line
//   {"type":"user","sent":"by console","text":"Is pin 2 high?"}       starts an exchange
//   {"type":"thinking","from":"anthropic","text":"","signature":""}   these three make up a reply, in the model's order
//   {"type":"text","text":"Let me look."}
//   {"type":"call","id":"c1","name":"gpio_read","arguments":"{\"pin\":2}"}
//   {"type":"end"}                                                    closes a reply, which has a text or a call
//   {"type":"result","id":"c1","name":"gpio_read","text":"high"}      one for each call, in order; maybe "error":true
//
// Any part of a reply may carry "signature", "data", "format" and "index", which mean something only to the model that
// "from" stands for. Thinking may carry "prefix", a checksum of all that the model had been sent.
// Members come in any order, and unknown ones are ignored.
#pragma once

#include "runtime/file.h"

#define CLAW_TRANSCRIPT_VERSION 1

typedef enum {
    CLAW_RECORD_HEAD,
    CLAW_RECORD_USER,
    CLAW_RECORD_THINKING,
    CLAW_RECORD_TEXT,
    CLAW_RECORD_CALL,
    CLAW_RECORD_END,
    CLAW_RECORD_RESULT,
} claw_record_type_t;

// An extent is the inside of a string, still escaped: claw_copy puts it between the quotes of a request, and
// claw_unescape decodes it. An absent member has size zero.
typedef struct {
    claw_record_type_t type;
    claw_extent_t text, id, name, arguments, signature, data, format, sent;
    uint32_t prefix;
    char from[16];
    int version, index;
    bool error;
} claw_record_t;

// Reads the line at *offset and moves past it. Returns CLAW_ABSENT at the end of the file, and CLAW_INVALID for a line
// that is no record or has no line break.
claw_status_t claw_record_read(claw_file_t file, uint32_t *offset, claw_record_t *record);
