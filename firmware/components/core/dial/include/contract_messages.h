// Code generated from contract/messages.json by `go tool mage generate`. DO NOT EDIT.
// clang-format off

#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "contract_limits.h"

// A figure from 0 to 65535 that may be unknown.
typedef struct {
    uint16_t value;
    bool known;
} optional_t;

// What a dial shows about a session besides its turns. A text is empty when it is unknown.
typedef struct {
    optional_t progress;
    char branch[LIMIT_BRANCH_BYTES + 1];
} dial_details_t;

#define DETAIL_FIELDS \
    DETAIL(OPTIONAL, progress), \
    DETAIL(TEXT, branch),

// The fields of every message from a hub, as members of message_t and as rows of its reader's table.
#define MESSAGE_MEMBERS \
    bool asking; \
    bool fresh; \
    bool quiet; \
    bool working; \
    int64_t crc; \
    int64_t elapsed; \
    int64_t more; \
    int64_t n; \
    int64_t offset; \
    int64_t proto; \
    int64_t rev; \
    int64_t size; \
    int64_t time; \
    int64_t total; \
    int64_t x; \
    int64_t y; \
    optional_t progress; \
    span_t app; \
    span_t branch; \
    span_t client; \
    span_t harness; \
    span_t id; \
    span_t kind; \
    span_t message; \
    span_t name; \
    span_t outcome; \
    span_t owner; \
    span_t pass; \
    span_t recap; \
    span_t request_id; \
    span_t ssid; \
    span_t text; \
    span_t token;

#define MESSAGE_FIELDS \
    FIELD("asking", FLAG, asking), \
    FIELD("fresh", FLAG, fresh), \
    FIELD("quiet", FLAG, quiet), \
    FIELD("working", FLAG, working), \
    FIELD("crc", NUMBER, crc), \
    FIELD("elapsed", NUMBER, elapsed), \
    FIELD("more", NUMBER, more), \
    FIELD("n", NUMBER, n), \
    FIELD("offset", NUMBER, offset), \
    FIELD("proto", NUMBER, proto), \
    FIELD("rev", NUMBER, rev), \
    FIELD("size", NUMBER, size), \
    FIELD("time", NUMBER, time), \
    FIELD("total", NUMBER, total), \
    FIELD("x", NUMBER, x), \
    FIELD("y", NUMBER, y), \
    FIELD("progress", OPTIONAL, progress), \
    FIELD("app", TEXT, app), \
    FIELD("branch", TEXT, branch), \
    FIELD("client", TEXT, client), \
    FIELD("harness", TEXT, harness), \
    FIELD("id", TEXT, id), \
    FIELD("kind", TEXT, kind), \
    FIELD("message", TEXT, message), \
    FIELD("name", TEXT, name), \
    FIELD("outcome", TEXT, outcome), \
    FIELD("owner", TEXT, owner), \
    FIELD("pass", TEXT, pass), \
    FIELD("recap", TEXT, recap), \
    FIELD("requestId", TEXT, request_id), \
    FIELD("ssid", TEXT, ssid), \
    FIELD("text", TEXT, text), \
    FIELD("token", TEXT, token),
